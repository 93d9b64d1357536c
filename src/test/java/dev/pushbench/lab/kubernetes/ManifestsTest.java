package dev.pushbench.lab.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ManifestsTest {
    @TempDir
    Path folder;

    private String manifests(String plan) throws IOException {
        return Manifests.of(
                new Manifests.Order(Files.writeString(folder.resolve("plan.yaml"), plan), 4, "on", "lab:1", 2, false),
                Map.of("PUSHBENCH_TOKEN", "hush-hush"));
    }

    @Test
    void thePlanStaysTextAndTheTokenStandsOnlyInTheControllersSecret() throws IOException {
        String plan =
                "url: http://push.test\nname: \"{{name}} $(HOME) 😀 \\\"q\\\"\"\n# ---\nclients: 400000\nscenario: broadcast\n";
        String manifests = manifests(plan);
        List<JsonNode> objects = new ArrayList<>();
        new Yaml()
                .loadAll(manifests)
                .forEach(object -> objects.add(JsonMapper.shared().valueToTree(object)));

        assertThat(objects.get(0).at("/data/plan").asString()).isEqualTo(plan);
        assertThat(manifests).doesNotContain("hush-hush");
        assertThat(objects)
                .filteredOn(object ->
                        object.toString().contains(Base64.getEncoder().encodeToString("hush-hush".getBytes(UTF_8))))
                .extracting(object -> object.at("/metadata/name").asString())
                .containsExactly("on-controller");
        assertThat(objects.get(3).at("/metadata/name").isString())
                .as("a name that YAML could take for true")
                .isTrue();
        assertThat(objects.get(4)
                        .at("/spec/template/spec/containers/0/resources/requests/memory")
                        .asString())
                .isEqualTo("4930Mi");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clients: 10                                  | workers need a server that is already running
            url: http://localhost:8080                   | which for a pod is itself
            targets: ws                                  | target ws has a command
            {url: 'http://push.test', clients: 400001}   | need workers, at least 5
            {url: 'http://push.test', template: FILE}    | name every file by a relative path
            """)
    void aPlanThatCouldNotRunThereIsRefused(String plan, String cause) throws IOException {
        Path template = Files.writeString(folder.resolve("line.txt"), "${stamp}");

        assertThatThrownBy(() -> manifests(plan.replace("FILE", "'" + template + "'")))
                .hasMessageContaining(cause);
    }
}
