package dev.pushbench.lab.client.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class EnvelopeTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "[\"a\",\n\"", "{\"é\": \""})
    void aUsersOwnMessageIsEncodedHoweverItBegins(String before, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("t.yaml"),
                "url: http://127.0.0.1:1\nsse: /e\npublish: {http: {url: /p, json: {text: '${message}'}}}\n");
        Envelope envelope = new Envelope(
                TargetFile.read(file, Map.of()).protocol().publish().http().body(), Variables.NONE);
        byte[] message = Payloads.between(1, before, 16, "\" \\ and so on.").make(0, 0);

        String sent = envelope.around(message).toString(UTF_8);

        assertThat(JsonMapper.shared().readTree(sent).path("text").asString()).isEqualTo(new String(message, UTF_8));
    }
}
