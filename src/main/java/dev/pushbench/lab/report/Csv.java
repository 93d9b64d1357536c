package dev.pushbench.lab.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An RFC 4180 table whose text a spreadsheet will not run as a formula. Each row is written as it ends. */
final class Csv {
    private final Writer out;
    private final StringBuilder row = new StringBuilder();
    private String separator = "";

    Csv(Writer out) {
        this.out = out;
    }

    Csv text(@Nullable String text) {
        String plain = text == null ? "" : Text.printable(text);
        if (plain.stripLeading().matches("[=+\\-@].*")) {
            plain = "'" + plain;
        }
        // Semicolons too: where they are the separator, a spreadsheet would start a cell after one.
        return field(plain.matches(".*[\",;].*") ? '"' + plain.replace("\"", "\"\"") + '"' : plain);
    }

    Csv texts(String... texts) {
        Stream.of(texts).forEach(this::text);
        return this;
    }

    /** Empty for what was not measured, and {@code Inf} for a percentile among lost messages. */
    Csv number(@Nullable Number number) {
        if (number instanceof Double real) {
            return field(
                    real.isInfinite()
                            ? "Inf"
                            : BigDecimal.valueOf(real)
                                    .round(new MathContext(9))
                                    .stripTrailingZeros()
                                    .toPlainString());
        }
        return field(number == null ? "" : number.toString());
    }

    void endRow() {
        try {
            out.append(row).append("\r\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        row.setLength(0);
        separator = "";
    }

    private Csv field(String field) {
        row.append(separator).append(field);
        separator = ",";
        return this;
    }
}
