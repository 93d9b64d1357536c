package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class LogCopierTest {

    @Test
    @Timeout(60)
    void aValueIsHiddenThoughTheServerLoggedItBeforeAClientSavedIt(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("t.yaml"),
                "url: http://127.0.0.1:1\nbefore: {url: /a, save: {t: {from-json: t}}}\nsse: /events");
        Secrets secrets = TargetFile.read(file, Map.of()).secrets();
        StringWriter log = new StringWriter();
        PipedOutputStream server = new PipedOutputStream();
        PipedInputStream output = new PipedInputStream(server);
        CompletableFuture<Void> copied = LogCopier.start(output, secrets, log);

        // The second line is read only once the first has been dealt with.
        for (String line : List.of("issued f00dcafe\n", "waiting\n")) {
            server.write(line.getBytes(UTF_8));
            server.flush();
            await().until(() -> output.available() == 0);
        }
        secrets.addSaved("f00dcafe");
        server.close();
        copied.join();

        assertThat(log.toString().lines()).containsExactly("issued ***", "waiting");
    }
}
