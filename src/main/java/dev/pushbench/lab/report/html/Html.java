package dev.pushbench.lab.report.html;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.report.Block;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/** A document as one page with no outside references. Its script only adds to what can be read without it. */
@API(status = INTERNAL)
public final class Html {
    /** A table with more columns than this becomes a list of cards on a phone. */
    private static final int NARROW_COLUMNS = 3;

    private static final int SHORT_TITLE = 40;

    /** The label is its column's heading, in a table that can become cards. */
    record Field(Block.Entry entry, String label) {}

    private Html() {}

    public static String of(Document document) {
        return page(document, false);
    }

    /** For a document that changes: the page asks its own address for it again, and keeps its zoom and hidden series. */
    public static String live(Document document) {
        return page(document, true);
    }

    private static String page(Document document, boolean live) {
        List<Map<String, String>> sections = document.sections().stream()
                .map(section -> Map.of(
                        "title", section.title(), "id", Text.slug(section.title()), "body", blocks(section.blocks())))
                .toList();
        return Templates.render(
                "page",
                Map.ofEntries(
                        Map.entry("title", document.title()),
                        Map.entry("longTitle", document.title().length() > SHORT_TITLE),
                        Map.entry("subtitle", document.subtitle()),
                        Map.entry("sections", sections),
                        Map.entry("several", sections.size() > 1),
                        Map.entry("live", live),
                        Map.entry("libraryStyles", PageScript.STYLES),
                        Map.entry("script", live ? PageScript.LIVE : PageScript.STILL)));
    }

    private static String blocks(List<Block> blocks) {
        return blocks.stream().map(Html::block).collect(Collectors.joining());
    }

    /** Apart from figures and tables, one template has a part for each kind of block, under the kind's name. */
    private static String block(Block block) {
        if (block instanceof Block.Figures figures) {
            return figures(figures.charts());
        }
        if (block instanceof Block.Table table) {
            return table(table);
        }
        String inner = block instanceof Block.Fold fold ? blocks(fold.blocks()) : "";
        return Templates.render("block", Map.of(block.getClass().getSimpleName(), block, "inner", inner))
                        .strip() + "\n";
    }

    private static String figures(List<Chart> charts) {
        List<String> figures = charts.stream()
                .map(chart -> chart.joined()
                        ? Templates.render("lines", LineFigure.of(chart))
                        : Templates.render("bars", Bars.of(chart)))
                .toList();
        return figures.isEmpty()
                ? ""
                : Templates.render(
                        "figures",
                        Map.of("figures", figures, "onlyBars", charts.stream().noneMatch(Chart::joined)));
    }

    private static String table(Block.Table table) {
        List<Block.Entry> heading = table.heading();
        boolean wide = heading.size() > NARROW_COLUMNS;
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Block.Row row : table.rows()) {
            List<Field> fields = IntStream.range(0, row.entries().size())
                    .mapToObj(column -> new Field(
                            row.entries().get(column),
                            wide && column < heading.size()
                                    ? heading.get(column).text()
                                    : ""))
                    .toList();
            rows.add(Map.of("mark", row.mark(), "fields", fields));
        }
        return Templates.render(
                "table", Map.of("caption", table.caption(), "heading", heading, "rows", rows, "wide", wide));
    }
}
