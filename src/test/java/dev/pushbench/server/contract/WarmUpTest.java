package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmUpTest {
    @ParameterizedTest
    @CsvSource({"max-topics=1, Warmed up with", "max-subscribers=1, The warm-up ended early"})
    void leavesNoTopicAndNoCountBehind(String limit, String logged) {
        PrintStream console = System.out;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setOut(new PrintStream(log, true, StandardCharsets.UTF_8));
        try (EmbeddedService service =
                EmbeddedService.start(EngineName.CURSOR, Wiring.PLAIN, "warm-up=true", "token=s3cret", limit)) {
            assertThat(log.toString(StandardCharsets.UTF_8)).contains(logged);
            assertThat(service.get("/actuator/prometheus?token=s3cret").body().lines())
                    .filteredOn(line -> line.matches("pushbench_\\w+_total.*"))
                    .isNotEmpty()
                    .allMatch(line -> line.endsWith(" 0.0"));
            assertThat(service.get("/topics/only/poll?token=s3cret").statusCode())
                    .isEqualTo(200);
        } finally {
            System.setOut(console);
        }
    }
}
