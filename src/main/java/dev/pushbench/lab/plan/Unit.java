package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads quantities as people write them, and prints each in one standard way. */
enum Unit {
    COUNT {
        @Override
        double parse(String text) {
            Amount amount = Amount.of(text);
            if (amount.unit().equals("k")) {
                return whole(text, amount.number() * 1000);
            }
            if (!amount.unit().isEmpty()) {
                throw new LabException(Spelling.quote(text) + " is not a whole number");
            }
            return whole(text, amount.unambiguousNumber());
        }

        @Override
        String print(double value) {
            return plain(value);
        }
    },
    /** In bytes. A kilobyte is 1,024 of them, as in the server's settings. */
    SIZE {
        @Override
        double parse(String text) {
            Amount amount = Amount.of(text);
            return switch (amount.unit()) {
                case "", "b", "byte", "bytes", "chars", "characters" -> whole(text, amount.unambiguousNumber());
                case "k", "kb", "kib" -> Math.rint(amount.number() * KB);
                case "mb", "mib" -> Math.rint(amount.number() * MB);
                case "gb", "gib" -> Math.rint(amount.number() * MB * KB);
                default -> throw new LabException(Spelling.quote(text) + " is not a size such as 140B, 2KB or 1MB");
            };
        }

        @Override
        String print(double bytes) {
            if (bytes > 0 && bytes % MB == 0) {
                return plain(bytes / MB) + "MB";
            }
            return bytes > 0 && bytes % KB == 0 ? plain(bytes / KB) + "KB" : plain(bytes) + "B";
        }
    },
    /** In milliseconds. */
    TIME {
        @Override
        double parse(String text) {
            Amount amount = Amount.of(text);
            if (amount.unit().isEmpty() && amount.number() == 0) {
                return 0;
            }
            return amount.unambiguousNumber()
                    * switch (amount.unit()) {
                        case "us", "µs" -> 0.001;
                        case "ms", "msec", "millis", "millisecond", "milliseconds" -> 1.0;
                        case "s", "sec", "secs", "second", "seconds" -> 1000.0;
                        case "m", "min", "mins", "minute", "minutes" -> 60_000.0;
                        case "h", "hr", "hour", "hours" -> 3_600_000.0;
                        case "" ->
                            throw new LabException(Spelling.quote(text) + " needs a unit, as in 500ms, 10s or 5m");
                        default ->
                            throw new LabException(Spelling.quote(text) + " is not a time such as 500ms, 10s or 5m");
                    };
        }

        @Override
        String print(double millis) {
            if (millis > 0 && millis % 60_000 == 0) {
                return millis % 3_600_000 == 0 ? plain(millis / 3_600_000) + "h" : plain(millis / 60_000) + "m";
            }
            return millis % 1000 == 0 ? plain(millis / 1000) + "s" : plain(millis) + "ms";
        }
    },
    /** In events a second. */
    RATE {
        @Override
        double parse(String text) {
            String[] parts = text.toLowerCase(Locale.ROOT).split("\\h*(/|\\bper\\b)\\h*", 2);
            Amount amount = Amount.of(parts[0]);
            if (!amount.unit().matches("|k|hz|msgs?|messages?|clients?")) {
                throw new LabException(Spelling.quote(text) + " is not a rate such as 200, 200/s or 1/3s");
            }
            double events = amount.unit().equals("k") ? amount.number() * 1000 : amount.unambiguousNumber();
            if (parts.length == 1) {
                return events;
            }
            String period = parts[1].matches("[\\d.].*") ? parts[1] : "1" + parts[1];
            return events * 1000 / TIME.parse(period.matches("[\\d.]+") ? period + "s" : period);
        }

        @Override
        String print(double perSecond) {
            double periodMillis = 1000 / perSecond;
            return perSecond < 1 && Math.abs(periodMillis - Math.rint(periodMillis)) < 1e-6
                    ? "1/" + TIME.print(Math.rint(periodMillis))
                    : plain(perSecond) + "/s";
        }
    },
    /** In bits a second, where a kilobit is 1,000. */
    BANDWIDTH {
        @Override
        double parse(String text) {
            // A capital B is a byte, and would be taken for a bit.
            Amount amount = Amount.of(text.replace("Bps", "bytes").replaceFirst("(?i)\\h*/\\h*s(ec)?$", ""));
            if (!amount.unit().matches("[kmg]?(bits?|bps)")) {
                throw new LabException(
                        Spelling.quote(text) + " is not a bandwidth in bits, such as 500kbit/s or 10Mbit/s");
            }
            return amount.unambiguousNumber()
                    * Math.pow(1000, "bkmg".indexOf(amount.unit().charAt(0)));
        }

        @Override
        String print(double bits) {
            return bits < 1e6 ? plain(bits / 1e3) + "kbit/s" : plain(bits / 1e6) + "Mbit/s";
        }
    },
    /** In bytes, where a megabyte is a million of them, as in a report. */
    MEMORY {
        @Override
        double parse(String text) {
            Amount amount = Amount.of(text);
            if (!amount.unit().matches("bytes?|([kmg]i?)?b")) {
                throw new LabException(Spelling.quote(text) + " is not a size such as 300B or 200MB");
            }
            return amount.unambiguousNumber()
                    * Math.pow(
                            amount.unit().contains("i") ? KB : 1000,
                            "bkmg".indexOf(amount.unit().charAt(0)));
        }

        @Override
        String print(double bytes) {
            return bytes < 1e6 ? plain(bytes) + "B" : plain(bytes / 1e6) + "MB";
        }
    },

    CORES {
        @Override
        double parse(String text) {
            Amount amount = Amount.of(text);
            if (!amount.unit().matches("|cores?")) {
                throw new LabException(Spelling.quote(text) + " is not a number of cores such as 0.5cores");
            }
            return amount.number();
        }

        @Override
        String print(double cores) {
            return plain(cores) + "cores";
        }
    },

    NUMBER {
        @Override
        double parse(String text) {
            Amount amount = Amount.of(text);
            if (!amount.unit().isEmpty()) {
                throw new LabException(Spelling.quote(text) + " is not a plain number");
            }
            return amount.unambiguousNumber();
        }

        @Override
        String print(double value) {
            return plain(value);
        }
    },

    /** From 0 to 1. */
    SHARE {
        @Override
        double parse(String text) {
            if (text.equalsIgnoreCase("none")) {
                return 0;
            }
            Amount amount = Amount.of(text);
            if (amount.unit().equals("%") || (amount.unit().isEmpty() && amount.number() == 0)) {
                return amount.number() / 100;
            }
            throw new LabException(Spelling.quote(text) + " is not a percentage such as 10% or 0.1%");
        }

        @Override
        String print(double share) {
            return plain(share * 100) + "%";
        }
    };

    private static final double KB = 1024;
    private static final double MB = KB * KB;

    abstract double parse(String text);

    abstract String print(double value);

    private static double whole(String text, double value) {
        if (Math.abs(value - Math.rint(value)) > 1e-6) {
            throw new LabException(Spelling.quote(text) + " is not a whole number");
        }
        return Math.rint(value);
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(12))
                .stripTrailingZeros()
                .toPlainString();
    }

    private record Amount(String digits, String unit) {
        private static final Pattern FORM = Pattern.compile(
                "\\+?([1-9]\\d{0,2}(?:[,_'\\h]\\d{3}){1,4}(?:\\.\\d+)?|\\d{1,15}(?:\\.\\d+)?|\\.\\d+)\\h*([a-zµ%]*)");

        static Amount of(String text) {
            Matcher matcher = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
            if (!matcher.matches()) {
                String hint =
                        text.matches("\\d+,\\d+\\D*") ? "; write decimals with a point, and lists in [brackets]" : "";
                throw new LabException(Spelling.quote(text) + " is not a number of 0 or more" + hint);
            }
            return new Amount(matcher.group(1), matcher.group(2));
        }

        double number() {
            return Double.parseDouble(digits.replaceAll("[^\\d.]", ""));
        }

        /** Much of the world writes a thousand as 1.000. */
        double unambiguousNumber() {
            if (digits.matches("[1-9]\\d{0,2}\\.\\d00")) {
                throw new LabException("'" + digits + "' could mean " + digits.replace(".", "") + " or "
                        + plain(number()) + "; write one of those");
            }
            return number();
        }
    }
}
