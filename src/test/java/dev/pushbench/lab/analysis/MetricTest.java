package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricTest {
    @Test
    void everyPublicMetricIsListedUnderAKeyOfItsOwn() throws IllegalAccessException {
        List<Object> declared = new ArrayList<>();
        for (Field field : Metric.class.getFields()) {
            if (field.getType() == Metric.class) {
                declared.add(field.get(null));
            }
        }

        assertThat(declared).containsExactlyInAnyOrderElementsOf(Metric.ALL);
        assertThat(Metric.ALL).extracting(Metric::key).doesNotHaveDuplicates();
    }

    @Test
    void theManualListsEveryToleranceWithItsDefault() throws IOException {
        assertThat(Files.readString(Path.of("docs/compare.md")))
                .contains(Tolerances.defaults().stream()
                        .map(rule -> "| `" + rule.replace("=", "` | `") + "` |")
                        .toList());
    }
}
