package dev.pushbench.gatling;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** System properties as Gatling's Maven plugin hands them on. */
final class MavenProperties {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|[btnfr\"'\\\\])");

    private MavenProperties() {}

    static boolean startedByMaven() {
        return System.getProperty("sun.java.command", "").contains("gatlingbooter");
    }

    /** The plugin gives each value as the inside of a Java string literal. */
    static String asTyped(String value) {
        return !startedByMaven()
                ? value
                : ESCAPE.matcher(value)
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1) == null
                                        ? escape.group().translateEscapes()
                                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
