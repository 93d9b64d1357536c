package dev.pushbench.lab.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a report says, before it becomes HTML or Markdown. */
record Document(String title, String subtitle, List<Section> sections) {

    record Section(String title, List<Block> blocks) {}

    Document {
        sections =
                sections.stream().filter(section -> !section.blocks().isEmpty()).toList();
    }

    /** Every chart, with a file name of its own. */
    Map<Chart, String> figures() {
        Map<Chart, String> files = new LinkedHashMap<>();
        FileNames names = new FileNames();
        sections.stream()
                .flatMap(section -> charts(section.blocks()))
                .distinct()
                .forEach(chart -> files.put(chart, "figures/" + names.claim(chart.subtitle(), chart.title()) + ".svg"));
        return files;
    }

    private static Stream<Chart> charts(List<Block> blocks) {
        return blocks.stream().flatMap(block -> {
            if (block instanceof Block.Fold fold) {
                return charts(fold.blocks());
            }
            return block instanceof Block.Figures figures ? figures.charts().stream() : Stream.empty();
        });
    }
}
