package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** What a report says, before it becomes HTML or Markdown. */
@API(status = INTERNAL)
public record Document(String title, String subtitle, List<Section> sections) {

    public record Section(String title, List<Block> blocks) {}

    public Document {
        sections =
                sections.stream().filter(section -> !section.blocks().isEmpty()).toList();
    }

    /** Every chart, once. */
    public List<Chart> charts() {
        return sections.stream()
                .flatMap(section -> charts(section.blocks()))
                .distinct()
                .toList();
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
