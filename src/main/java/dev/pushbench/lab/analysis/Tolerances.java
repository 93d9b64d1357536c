package dev.pushbench.lab.analysis;

import dev.pushbench.lab.LabException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How much worse each compared figure may get. */
public final class Tolerances {
    private static final Pattern TERM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(.*)");

    private final Map<Gate, Tolerance> allowed = new EnumMap<>(Gate.class);

    /** The figures that a comparison looks at. */
    enum Gate {
        P50(Unit.MILLISECONDS, "10%+1ms"),
        P99(Unit.MILLISECONDS, "25%+5ms"),
        CPU(Unit.CORES, "25%+0.02cores"),
        MEMORY(Unit.MEGABYTES, "25%+5MB"),
        BYTES(Unit.BYTES, "10%"),
        LOSS(Unit.PERCENT, "25%"),
        CAPACITY(Unit.CLIENTS, "15%");

        final Unit unit;
        private final String standard;

        Gate(Unit unit, String standard) {
            this.unit = unit;
            this.standard = standard;
        }

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Tolerance(double share, double amount) {}

    /** Takes settings such as {@code p99=20%}, {@code p50=10%+1ms} or {@code memory=off}, over the defaults. */
    public Tolerances(List<String> settings) {
        for (String setting :
                Stream.concat(defaults().stream(), settings.stream()).toList()) {
            String[] parts = setting.replace(" ", "").split("=", 2);
            Gate gate = Stream.of(Gate.values())
                    .filter(known -> parts.length == 2 && known.key().equalsIgnoreCase(parts[0]))
                    .findFirst()
                    .orElseThrow(
                            () -> new LabException("tolerance '" + setting + "' must read like p99=20%, for one of "
                                    + Stream.of(Gate.values()).map(Gate::key).collect(Collectors.joining(", "))));
            if (parts[1].equalsIgnoreCase("off")) {
                allowed.remove(gate);
            } else {
                allowed.put(gate, parse(gate, parts[1]));
            }
        }
    }

    public static List<String> defaults() {
        return Stream.of(Gate.values())
                .map(gate -> gate.key() + "=" + gate.standard)
                .toList();
    }

    /** In the figure's unit; null if the figure is not compared. */
    @Nullable
    Double allowance(Gate gate, double before) {
        Tolerance tolerance = allowed.get(gate);
        return tolerance == null ? null : tolerance.share() * before + tolerance.amount();
    }

    private static Tolerance parse(Gate gate, String text) {
        double share = 0;
        double amount = 0;
        for (String term : text.split("\\+", -1)) {
            Matcher parts = TERM.matcher(term);
            String unit = parts.matches() ? parts.group(2) : "";
            if (unit.equals("%")) {
                share += Double.parseDouble(parts.group(1)) / 100;
            } else if (unit.equalsIgnoreCase(gate.unit.symbol())) {
                amount += Double.parseDouble(parts.group(1));
            } else {
                throw new LabException("tolerance '" + text + "' for " + gate.key() + " must be a share such as 20%"
                        + (gate == Gate.LOSS ? "" : ", an amount such as 2" + gate.unit.symbol() + ", both joined by +")
                        + ", or off");
            }
        }
        return new Tolerance(share, amount);
    }
}
