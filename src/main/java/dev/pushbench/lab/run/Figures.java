package dev.pushbench.lab.run;

import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Arithmetic on figures that may not have been measured. */
final class Figures {
    private static final MathContext STORED_DIGITS = new MathContext(6);

    private Figures() {}

    static double round(double value) {
        return BigDecimal.valueOf(value).round(STORED_DIGITS).doubleValue();
    }

    static @Nullable Double ratio(@Nullable Double part, @Nullable Double whole, double scale) {
        return part == null || whole == null || whole == 0 ? null : round(part / whole * scale);
    }
}
