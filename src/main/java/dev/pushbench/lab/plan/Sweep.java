package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the lists and ranges that a setting can be swept over. */
final class Sweep {
    static final int MOST_VALUES = 1000;

    /** For one setting, with its ranges written out. A plan could not run a fifth of them. */
    private static final int MOST_IN_LIST = 10_000;

    private static final int MOST_SHOWN = 20;
    private static final int LONGEST_TEXT = 10_000;
    private static final Pattern RANGE = Pattern.compile(
            "(?i)(.+?)\\h*(?:\\.\\.|\\bto\\b)\\h*(.+?)(?:\\h*(?:\\bstep\\b|\\bby\\b|:)\\h*|\\h+(?=[x*]))(.+)");
    private static final Pattern DIGIT_GROUP = Pattern.compile("(?<=\\d),(?=\\d{3}(?!\\d))");

    private Sweep() {}

    /** The values in the text of one YAML scalar, where a comma between digits groups thousands. */
    static List<String> ofScalar(Setting setting, String text) {
        return read(setting, text, "(?<!\\d),|,(?!\\d)");
    }

    /** The values in an option or in a YAML list in brackets, where a comma separates unless it clearly cannot. */
    static List<String> ofList(Setting setting, String text) {
        if (isSingle(setting)) {
            return ofScalar(setting, text);
        }
        List<String> values = separate(setting, text);
        if (DIGIT_GROUP.matcher(text).find()) {
            Notices.add(setting.key() + ": " + Spelling.quote(text) + " is read as "
                    + (values.size() == 1 ? "one value" : values.size() + " values") + ": "
                    + values.stream().limit(MOST_SHOWN).collect(Collectors.joining(", "))
                    + (values.size() > MOST_SHOWN ? " and more." : "."));
        }
        return values;
    }

    private static List<String> separate(Setting setting, String text) {
        // Where items are set apart by a comma and a space, a bare comma must be something else.
        if (text.contains(", ")) {
            return ofScalar(setting, text);
        }
        String ungrouped = text.replaceAll("(?<=\\d),(?=0\\d\\d(?!\\d))", "");
        if (ungrouped.matches("[1-9],\\d{3}\\D*")) {
            throw new LabException(Spelling.quote(text) + " could be one number or two; write " + text.replace(",", "")
                    + " or '" + text.replace(",", ", ") + "'");
        }
        if (!ungrouped.equals(text) && DIGIT_GROUP.matcher(ungrouped).find()) {
            throw new LabException(
                    Spelling.quote(text) + " has commas within numbers and between them; leave out the former");
        }
        return read(setting, ungrouped, ",");
    }

    private static boolean isSingle(Setting setting) {
        return !setting.isSwept()
                || setting.syntax instanceof Syntax.Text
                || setting.syntax instanceof Shares
                || setting.syntax instanceof Mix.Groups;
    }

    /** The text without space around it, if there is some and not too much. */
    static String checked(String text) {
        if (text.isBlank()) {
            throw new LabException("the value is missing");
        }
        if (text.length() > LONGEST_TEXT) {
            throw new LabException("the value is longer than " + LONGEST_TEXT + " characters");
        }
        return trim(text);
    }

    private static List<String> read(Setting setting, String written, String separator) {
        String text = checked(written);
        if (isSingle(setting)) {
            return List.of(setting.syntax.read(text));
        }
        List<String> values = new ArrayList<>();
        for (String item : text.split(separator, -1)) {
            if (!trim(item).isEmpty()) {
                append(values, expand(setting.syntax, trim(item)));
            }
        }
        if (values.isEmpty()) {
            throw new LabException("the value is missing");
        }
        return values;
    }

    /** Refuses a list as it grows, since a few bytes of ranges can stand for thousands of values. */
    static void append(List<String> values, List<String> more) {
        if (values.size() + more.size() > MOST_IN_LIST) {
            throw new LabException("the list has more than 10,000 values; sweep fewer");
        }
        values.addAll(more);
    }

    private static String trim(String text) {
        return text.replaceAll("\\h", " ").strip();
    }

    private static List<String> expand(Syntax syntax, String item) {
        if (!(syntax instanceof Syntax.Quantity quantity)) {
            return List.of(syntax.read(item));
        }
        Matcher range = RANGE.matcher(item.length() > 100 ? "" : item);
        if (range.matches()) {
            return steps(quantity, range.group(1), range.group(2), range.group(3));
        }
        if (item.matches("(?i)\\d.*(\\.\\.|-|\\bto\\b).+")) {
            throw new LabException(Spelling.quote(item) + " is not a range such as 50..500:50 or 100..6400:x2");
        }
        return List.of(syntax.read(item));
    }

    private static List<String> steps(Syntax.Quantity quantity, String from, String to, String step) {
        Unit unit = quantity.unit();
        double first = unit.parse(quantity.read(from));
        double last = unit.parse(quantity.read(to));
        boolean multiplies = step.matches("(?i)[x*].+");
        double stride = multiplies ? Unit.COUNT.parse(step.substring(1)) : unit.parse(step);
        if (last < first || (multiplies ? stride <= 1 || first == 0 : stride <= 0)) {
            throw new LabException("the range from " + from + " to " + to + " by " + step + " does not rise");
        }
        List<String> values = new ArrayList<>();
        for (double value = first; value <= last * (1 + 1e-9); value = multiplies ? value * stride : value + stride) {
            if (values.size() == MOST_VALUES) {
                throw new LabException("the range has more than " + MOST_VALUES + " values; take a larger step");
            }
            values.add(unit.print(value));
        }
        return values;
    }
}
