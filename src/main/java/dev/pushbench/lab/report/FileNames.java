package dev.pushbench.lab.report;

import java.util.HashSet;
import java.util.Set;

/** Makes file names from any text: short, safe on every system, and each different. */
final class FileNames {
    private final Set<String> taken = new HashSet<>();

    String claim(String group, String item) {
        String stem = Text.slug(group) + "_" + Text.slug(item);
        String name = stem;
        for (int copy = 2; !taken.add(name); copy++) {
            name = stem + "_" + copy;
        }
        return name;
    }
}
