package dev.pushbench.lab.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.util.List;

/** Every setting refuses a text with a cause, or gives a standard spelling that it then reads as itself. */
public final class ValueFuzz {

    private ValueFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        for (Setting setting : Setting.values()) {
            List<String> values;
            try {
                values = Sweep.ofList(setting, text);
            } catch (LabException refusal) {
                assertThat(refusal.getMessage()).isNotBlank();
                continue;
            }
            for (String value : List.of(values.get(0), values.get(values.size() - 1))) {
                assertThat(setting.syntax.read(value)).isEqualTo(value);
            }
        }
    }
}
