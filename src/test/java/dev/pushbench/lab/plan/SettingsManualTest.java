package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Derives the manual's tables of settings from the declarations. Only a row's meaning is the manual's own. */
class SettingsManualTest {
    private static final Path PUBLISHED = Path.of("docs/plans.md");
    private static final String HEADING = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";

    @Test
    void theManualListsEverySettingWithItsDefaultAndLimits() throws IOException {
        String published = Files.readString(PUBLISHED).replace("\r\n", "\n");
        StringBuilder manual = new StringBuilder(published);
        for (SettingGroup group : SettingGroup.values()) {
            String title =
                    "\n### " + group.name().charAt(0) + Spelling.label(group).substring(1) + "\n";
            assertThat(published).contains(title);
            int from = manual.indexOf(HEADING, manual.indexOf(title)) + HEADING.length();
            manual.replace(
                    from,
                    manual.indexOf("\n\n", from),
                    Stream.of(Setting.values())
                            .filter(setting -> setting.group == group)
                            .map(setting -> row(setting, published))
                            .collect(Collectors.joining("\n")));
        }
        Path derived = Files.writeString(Path.of("target/plans.md"), manual);

        assertThat(published.lines().toList())
                .as("copy %s over %s", derived, PUBLISHED)
                .containsExactlyElementsOf(manual.toString().lines().toList());
    }

    /** Where a setting has no default, the manual says in words what holds without it. */
    private static String row(Setting setting, String manual) {
        String key = "| `" + setting.key() + "` |";
        Matcher old = Pattern.compile("(?m)^" + Pattern.quote(key) + "([^|\n]*)\\|[^|\n]*\\|([^|\n]*)\\|$")
                .matcher(manual);
        boolean known = old.find();
        String unset = known ? old.group(1).strip() : "none";
        return key + " " + (setting.defaultValue() == null ? unset : "`" + setting.defaultValue() + "`") + " | "
                + values(setting.syntax) + " | " + (known ? old.group(2).strip() : setting.help()) + " |";
    }

    private static String values(Syntax syntax) {
        if (syntax instanceof Syntax.Quantity quantity) {
            return "`" + quantity.least() + "` to `" + quantity.most() + "`";
        }
        if (syntax instanceof Syntax.Choice choice) {
            return choice.names().stream().collect(Collectors.joining("`, `", "`", "`"));
        }
        if (syntax instanceof Shares shares) {
            return "shares of " + values(shares.values());
        }
        if (syntax instanceof Mix.Groups) {
            return "a list of groups";
        }
        return syntax instanceof Syntax.Text text ? "up to " + text.longest() + " characters" : "text";
    }
}
