package dev.pushbench.lab.report.export;

import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.Text;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Makes file names from any text: short, safe on every system, and each different. */
final class FileNames {
    private final Set<String> taken = new HashSet<>();

    /** Every chart of the document, with the path of its file. */
    static Map<Chart, String> figures(Document document) {
        Map<Chart, String> files = new LinkedHashMap<>();
        FileNames names = new FileNames();
        document.charts()
                .forEach(chart -> files.put(chart, "figures/" + names.claim(chart.subtitle(), chart.title()) + ".svg"));
        return files;
    }

    String claim(String group, String item) {
        String stem = Text.slug(group) + "_" + Text.slug(item);
        String name = stem;
        for (int copy = 2; !taken.add(name); copy++) {
            name = stem + "_" + copy;
        }
        return name;
    }
}
