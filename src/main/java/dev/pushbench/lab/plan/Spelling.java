package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apiguardian.api.API;

/** Matches names however they were typed, and suggests the nearest for a wrong one. */
public final class Spelling {
    private static final int LONGEST_QUOTE = 60;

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
                        .min(Comparator.comparingInt(candidate -> distance(folded, fold(candidate))))
                        .filter(candidate -> distance(folded, fold(candidate)) <= slips));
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

    /** Edits between two words, where swapping neighbours counts as one. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }

    /** As in "a, b and c". */
    @API(status = INTERNAL)
    public static String list(List<String> names, String conjunction) {
        return String.join(", ", names).replaceFirst(", (?=[^,]*$)", " " + conjunction + " ");
    }
}
