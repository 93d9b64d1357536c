package dev.pushbench.lab.report.html;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.report.Block;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apiguardian.api.API;

/** A document as one page with no scripts and no outside references. */
@API(status = INTERNAL)
public final class Html {
    private Html() {}

    public static String of(Document document) {
        List<Map<String, String>> sections = document.sections().stream()
                .map(section -> Map.of(
                        "title", section.title(), "id", Text.slug(section.title()), "body", blocks(section.blocks())))
                .toList();
        return Templates.render(
                "page", Map.of("title", document.title(), "subtitle", document.subtitle(), "sections", sections));
    }

    private static String blocks(List<Block> blocks) {
        return blocks.stream().map(Html::block).collect(Collectors.joining());
    }

    /** The template has one part for each kind of block, under the kind's name. */
    private static String block(Block block) {
        String inner = "";
        if (block instanceof Block.Fold fold) {
            inner = blocks(fold.blocks());
        } else if (block instanceof Block.Figures figures) {
            inner = figures.charts().stream().map(chart -> Svg.of(chart, false)).collect(Collectors.joining());
        }
        return Templates.render("block", Map.of(block.getClass().getSimpleName(), block, "inner", inner))
                        .strip() + "\n";
    }
}
