package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.math.BigDecimal;
import java.util.Locale;
import org.apiguardian.api.API;

/**
 * A bound on one figure of a run.
 *
 * @param figure its name in an objective, such as {@code p50}, {@code connect.p99} or {@code cpu}
 * @param unit the symbol of the figure's unit; empty for a count
 * @param atLeast whether the figure must reach the value, and not stay within it
 */
public record Limit(String figure, double value, String unit, boolean atLeast) {
    /** The generator's part is large from this share on: of a latency for a doubt, and of the limit for a verdict. */
    @API(status = INTERNAL)
    public static final double LARGE_SHARE = 0.25;

    public boolean isMetBy(double measured) {
        return atLeast ? measured >= value : measured <= value;
    }

    /**
     * Whether the generator's own delay explains a time that missed it; {@code net} is the time without that delay. A
     * generator that is far behind cannot time all of its own delay, so the server gets the benefit of a margin.
     */
    @API(status = INTERNAL)
    public boolean excuses(double measured, double net) {
        double own = measured - net;
        return !isMetBy(measured) && isMetBy(net - Math.min(LARGE_SHARE * own, value)) && own >= LARGE_SHARE * value;
    }

    /** Such as "0.5 cores". */
    @API(status = INTERNAL)
    public String amount() {
        return withUnit(
                String.format(Locale.ROOT, "%,f", BigDecimal.valueOf(value)).replaceFirst("\\.?0+$", ""));
    }

    @API(status = INTERNAL)
    public String withUnit(String number) {
        return unit.isEmpty() || unit.startsWith("/") ? number + unit : number + " " + unit;
    }

    /** Such as "cpu within 0.5 cores". */
    @API(status = INTERNAL)
    public String describe() {
        return figure + (atLeast ? " at least " : " within ") + amount();
    }
}
