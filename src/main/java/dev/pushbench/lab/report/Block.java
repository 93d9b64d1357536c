package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Estimate;
import java.util.List;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A piece of a document, as plain text. Each output format escapes it in its own way. */
@API(status = INTERNAL)
public sealed interface Block {

    /** What a page comes to, in one sentence. The note backs it, or is empty. */
    record Headline(String text, String note) implements Block {}

    record Heading(String text) implements Block {}

    record Paragraph(String text) implements Block {}

    record Notice(String text, boolean warning) implements Block {}

    record Bullets(List<String> items) implements Block {}

    record Code(String text) implements Block {}

    record Figures(List<Chart> charts) implements Block {}

    /** Detail that a page may keep closed. */
    record Fold(String summary, boolean open, List<Block> blocks) implements Block {}

    record Table(String caption, List<Entry> heading, List<Row> rows) implements Block {
        /** Aligns each heading as the entries of its column. */
        static Table of(String caption, List<String> heading, List<Row> rows) {
            return new Table(
                    caption,
                    IntStream.range(0, heading.size())
                            .mapToObj(column -> new Entry(
                                    heading.get(column),
                                    "",
                                    rows.stream()
                                            .anyMatch(row -> column
                                                            < row.entries().size()
                                                    && row.entries().get(column).number())))
                            .toList(),
                    rows);
        }
    }

    /** The mark is the worst verdict among its runs, or empty. */
    record Row(String mark, List<Entry> entries) {
        static Row ofText(List<String> texts) {
            return new Row("", texts.stream().map(Entry::ofText).toList());
        }
    }

    /**
     * One field of a table.
     *
     * @param note small print, such as an interval, or empty
     * @param order where it sorts, if its text does not tell
     */
    record Entry(
            String text,
            String note,
            boolean number,
            @Nullable Double order) {
        public Entry(String text, String note, boolean number) {
            this(text, note, number, null);
        }

        Entry sortedAt(double place) {
            return new Entry(text, note, number, place);
        }

        /** Whether it needs a wide column, even on a phone. */
        boolean prose() {
            return !number && text.length() + note.length() > 24;
        }

        static Entry ofText(String text) {
            return new Entry(text, "", false);
        }

        static Entry ofNumber(String text) {
            return new Entry(text, "", true);
        }

        static Entry of(@Nullable Estimate estimate) {
            if (estimate == null) {
                return ofNumber(Text.ABSENT);
            }
            if (estimate.atMost()) {
                return ofNumber(Text.AT_MOST + Text.number(estimate.value()));
            }
            return new Entry(Text.number(estimate.value()), Text.range(estimate.interval()), true);
        }
    }
}
