package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.apache.commons.text.similarity.EditDistance;
import org.apiguardian.api.API;

/** Matches names however they were typed, and suggests the nearest for a wrong one. */
public final class Spelling {
    private static final int LONGEST_QUOTE = 60;

    /** Swapping neighbours counts as one edit. */
    private static final EditDistance<Integer> EDITS = new DamerauLevenshteinDistance();

    private Spelling() {}

    /** Makes {@code pollInterval}, {@code Poll_Interval} and {@code poll-interval} the same. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_\\h]", "");
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The known name that means the same, or is at most a slip or two away. */
    public static Optional<String> nearest(String name, Collection<String> known) {
        String folded = fold(name);
        int slips = folded.length() <= 4 ? 1 : folded.length() <= 9 ? 2 : 3;
        return Setting.withSynonym(name)
                .map(Setting::key)
                .filter(known::contains)
                .or(() -> known.stream()
                        .filter(candidate -> Math.abs(fold(candidate).length() - folded.length()) <= slips)
                        .min(Comparator.comparingInt(candidate -> EDITS.apply(folded, fold(candidate))))
                        .filter(candidate -> EDITS.apply(folded, fold(candidate)) <= slips));
    }

    /** The end of a message about a wrong name: the nearest one, or else all of them. */
    public static String suggest(String name, Collection<String> known) {
        return nearest(name, known)
                .map(near -> "did you mean '" + near + "'?")
                .orElseGet(() -> "use one of " + String.join(", ", known));
    }

    /** A user's text, made fit for a one-line message. */
    public static String quote(String text) {
        String line = text.replaceAll("\\p{Cc}", " ");
        return "'" + (line.length() > LONGEST_QUOTE ? line.substring(0, LONGEST_QUOTE) + "..." : line) + "'";
    }

    /** As in "a, b and c". */
    @API(status = INTERNAL)
    public static String list(List<String> names, String conjunction) {
        return String.join(", ", names).replaceFirst(", (?=[^,]*$)", " " + conjunction + " ");
    }
}
