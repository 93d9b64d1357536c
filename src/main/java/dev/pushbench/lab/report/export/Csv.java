package dev.pushbench.lab.report.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.pushbench.lab.report.Text;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An RFC 4180 table whose text a spreadsheet will not run as a formula. Each row is written as it ends. */
final class Csv {
    /** Where semicolons are the separator, a spreadsheet would start a cell after one. */
    private static final QuoteStrategy SEMICOLONS_TOO = new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int column, String value) {
            return value.contains(";");
        }
    };

    private final CsvWriter out;
    private final List<String> row = new ArrayList<>();

    Csv(Writer out) {
        this.out =
                CsvWriter.builder().quoteStrategy(SEMICOLONS_TOO).bufferSize(0).build(out);
    }

    Csv headings(String... headings) {
        Stream.of(headings).forEach(this::add);
        return this;
    }

    /** Null is what was not measured, and stays empty. Whatever is no number is text. */
    Csv add(@Nullable Object value) {
        row.add(value == null ? "" : value instanceof Number number ? number(number) : text(value.toString()));
        return this;
    }

    void endRow() {
        out.writeRecord(row);
        row.clear();
    }

    private static String text(String text) {
        String plain = Text.printable(text);
        return plain.stripLeading().matches("[=+\\-@].*") ? "'" + plain : plain;
    }

    /** {@code Inf} is a percentile among lost messages. */
    private static String number(Number number) {
        if (!(number instanceof Double real)) {
            return number.toString();
        }
        return real.isInfinite()
                ? "Inf"
                : BigDecimal.valueOf(real)
                        .round(new MathContext(9))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
