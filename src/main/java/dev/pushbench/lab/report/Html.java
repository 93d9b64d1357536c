package dev.pushbench.lab.report;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A document as one page with no scripts and no outside references. */
final class Html {
    private Html() {}

    static String of(Document document) {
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
