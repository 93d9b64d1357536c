package dev.pushbench.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.model.Ulimit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.images.builder.Transferable;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Makes a container of a Job's pod as a kubelet would: with its command, environment, files, user and names. */
final class JobPods {
    private final List<JsonNode> objects = new ArrayList<>();

    JobPods(String manifests) {
        new Yaml()
                .loadAll(manifests)
                .forEach(object -> objects.add(JsonMapper.shared().valueToTree(object)));
    }

    private JsonNode object(String kind, String name) {
        return objects.stream()
                .filter(object -> object.path("kind").asString().equals(kind)
                        && object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    int completions(String job) {
        return object("Job", job).at("/spec/completions").asInt(1);
    }

    GenericContainer<?> pod(String job, int index, Network network, long openFiles) {
        JsonNode pod = object("Job", job).at("/spec/template/spec");
        JsonNode container = pod.at("/containers/0");
        String host = job + "-" + index;
        GenericContainer<?> made = Containers.lab()
                .withNetwork(network)
                .withNetworkAliases(host + "." + pod.path("subdomain").asString("none"))
                .withCreateContainerCmdModifier(create -> create.withHostName(host)
                        .withUser(pod.at("/securityContext/runAsUser").asString())
                        .withEntrypoint(words(container.path("command"), index))
                        .withCmd(words(container.path("args"), index))
                        .getHostConfig()
                        .withUlimits(List.of(new Ulimit("nofile", openFiles, openFiles))));
        container.path("env").forEach(variable -> {
            JsonNode source = variable.at("/valueFrom/secretKeyRef");
            made.withEnv(
                    variable.path("name").asString(),
                    new String(
                            secret(
                                    source.path("name").asString(),
                                    source.path("key").asString()),
                            UTF_8));
        });
        for (JsonNode mount : container.path("volumeMounts")) {
            pod.path("volumes")
                    .valueStream()
                    .filter(volume -> volume.path("name").equals(mount.path("name")))
                    .forEach(volume -> files(volume)
                            .forEach((path, content) -> made.withCopyToContainer(
                                    Transferable.of(content, 0444),
                                    mount.path("mountPath").asString() + "/" + path)));
        }
        return made;
    }

    private static List<String> words(JsonNode list, int index) {
        return list.valueStream()
                .map(word -> word.asString().replace("$(JOB_COMPLETION_INDEX)", String.valueOf(index)))
                .toList();
    }

    private Map<String, byte[]> files(JsonNode volume) {
        Map<String, byte[]> files = new HashMap<>();
        Stream.concat(Stream.of(volume), volume.at("/projected/sources").valueStream())
                .forEach(source -> {
                    JsonNode secret = source.path("secret");
                    String name = secret.path("secretName")
                            .asString(secret.path("name").asString(""));
                    if (secret.has("items")) {
                        secret.path("items")
                                .forEach(item -> files.put(
                                        item.path("path").asString(),
                                        secret(name, item.path("key").asString())));
                    } else if (!name.isEmpty()) {
                        object("Secret", name)
                                .path("data")
                                .propertyNames()
                                .forEach(key -> files.put(key, secret(name, key)));
                    }
                    source.at("/configMap/items")
                            .forEach(item -> files.put(
                                    item.path("path").asString(),
                                    object(
                                                    "ConfigMap",
                                                    source.at("/configMap/name").asString())
                                            .path("data")
                                            .path(item.path("key").asString())
                                            .asString()
                                            .getBytes(UTF_8)));
                });
        return files;
    }

    private byte[] secret(String name, String key) {
        return Base64.getDecoder()
                .decode(object("Secret", name).path("data").path(key).asString());
    }
}
