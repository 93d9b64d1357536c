package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values a setting takes. */
interface Syntax {
    Syntax FLAG =
            new Choice(List.of("true", "false"), Map.of("yes", "true", "on", "true", "no", "false", "off", "false"));

    /**
     * The one standard spelling of a value.
     *
     * @throws LabException if the text is no such value
     */
    String read(String text);

    record Quantity(Unit unit, String least, String most) implements Syntax {
        @Override
        public String read(String text) {
            double value = unit.parse(text);
            if (!(value >= unit.parse(least) && value <= unit.parse(most))) {
                throw new LabException(Spelling.quote(text) + " is outside the range " + least + " to " + most);
            }
            return unit.print(value);
        }
    }

    record Choice(List<String> names, Map<String, String> foldedAliases) implements Syntax {
        static Choice of(String... names) {
            return new Choice(List.of(names), Map.of());
        }

        @Override
        public String read(String text) {
            String folded = Spelling.fold(text);
            return names.stream()
                    .filter(name -> Spelling.fold(name).equals(folded))
                    .findFirst()
                    .or(() -> Optional.ofNullable(foldedAliases.get(folded)))
                    .orElseThrow(() ->
                            new LabException(Spelling.quote(text) + " is not known; " + Spelling.suggest(text, names)));
        }
    }

    record Text(int longest) implements Syntax {
        @Override
        public String read(String text) {
            if (text.length() > longest) {
                throw new LabException("the text has " + text.length() + " characters, and the limit is " + longest);
            }
            return text.replaceAll("\\p{Cc}+", " ").strip();
        }
    }

    /** A shipped target's name, or the path of a target file. */
    record TargetName() implements Syntax {
        @Override
        public String read(String text) {
            String name = new Text(2000).read(text);
            return name.equalsIgnoreCase(TargetNames.OWN) ? TargetNames.OWN : name;
        }
    }

    /** The bound on a topic's history: a number of messages, a size or an age. */
    record Retention() implements Syntax {
        @Override
        public String read(String text) {
            String lower = text.toLowerCase(Locale.ROOT).replaceFirst("\\h*messages$", "");
            if (lower.matches(".*(b|bytes)")) {
                return new Quantity(Unit.SIZE, "1KB", "64GB").read(lower);
            }
            return lower.matches(".*[\\dk]")
                    ? new Quantity(Unit.COUNT, "1", "100000000").read(lower)
                    : new Quantity(Unit.TIME, "1s", "24h").read(lower);
        }
    }

    /** A statistic and its limit, such as {@code p99=100ms}, with any further limits of an objective. */
    record LatencyLimit() implements Syntax {
        @Override
        public String read(String text) {
            return ObjectiveSyntax.read(text);
        }
    }

    /** {@code false}, or the range of clients to search. */
    record SearchRange() implements Syntax {
        @Override
        public String read(String text) {
            String[] ends = text.split("\\h*(\\.\\.|\\bto\\b)\\h*", -1);
            if (ends.length == 1 && !text.matches("\\d.*")) {
                return FLAG.read(text).equals("true") ? "250.." + Setting.MOST_CLIENTS : "false";
            }
            Syntax clients = new Quantity(Unit.COUNT, "1", String.valueOf(Setting.MOST_WITH_WORKERS));
            if (ends.length != 2 || Unit.COUNT.parse(ends[0]) > Unit.COUNT.parse(ends[1])) {
                throw new LabException(Spelling.quote(text) + " is not a rising range such as 500..20000");
            }
            return clients.read(ends[0]) + ".." + clients.read(ends[1]);
        }
    }

    /** The address of a running server. The text is never quoted, since it may hold a password. */
    record ServerUrl() implements Syntax {
        /** {@link URI} finds no host in such a name, which browsers take and Docker Compose makes. */
        private static final Pattern WITH_UNDERSCORE = Pattern.compile("(?:.*@)?(?=.*_)[\\w.-]+(?::(\\d{1,5}))?");

        @Override
        public String read(String text) {
            try {
                URI url = new URI(new Text(2000).read(text).replaceFirst("(?i)^ws(s?):", "http$1:"));
                String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
                if (!scheme.matches("https?") || !hasHostAndPort(url)) {
                    throw new LabException("write it as http://host:port or https://host:port");
                }
                if (url.getRawAuthority().contains("@") || url.getRawQuery() != null || url.getRawFragment() != null) {
                    throw new LabException("leave out the user and the query; a token goes in PUSHBENCH_TOKEN");
                }
                return scheme + url.toASCIIString().substring(scheme.length()).replaceFirst("/+$", "");
            } catch (URISyntaxException e) {
                throw new LabException("write it as http://host:port (" + e.getReason() + ")", e);
            }
        }

        private static boolean hasHostAndPort(URI url) {
            if (url.getHost() != null) {
                return url.getPort() <= 65_535;
            }
            Matcher authority = WITH_UNDERSCORE.matcher(String.valueOf(url.getRawAuthority()));
            return authority.matches()
                    && (authority.group(1) == null || Integer.parseInt(authority.group(1)) <= 65_535);
        }
    }
}
