package dev.pushbench.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SettingsTest {
    private static Settings bind(Map<String, String> properties) {
        return new Binder(new MapConfigurationPropertySource(properties)).bindOrCreate("pushbench", Settings.class);
    }

    @Test
    void theDefaultsAreThoseOfTheProtocol() {
        Settings.History history = new Settings.History(100_000, DataSize.ofMegabytes(32), Duration.ofMinutes(2), null);
        assertThat(bind(Map.of()))
                .isEqualTo(new Settings(
                        Settings.EngineName.CURSOR,
                        null,
                        true,
                        DataSize.ofBytes(2_097_152),
                        Settings.Compression.OFF,
                        100_000,
                        200_000,
                        history,
                        Duration.ofMinutes(5),
                        new Settings.Idempotency(100_000, Duration.ofMinutes(2)),
                        new Settings.Redis(null, Duration.ofSeconds(3)),
                        new WebRtcSettings(true, 5000, Duration.ofSeconds(20), "", List.of(), "", ""),
                        Duration.ofSeconds(15),
                        Duration.ofSeconds(30),
                        List.of(),
                        null,
                        null,
                        null,
                        false));
    }

    @ParameterizedTest
    @CsvSource({
        "engine,turbo",
        "compression,gzip",
        "event-loops,0",
        "max-message-size,0",
        "max-message-size,1GB",
        "max-message-size,big",
        "max-topics,0",
        "max-subscribers,-1",
        "retention.messages,0",
        "retention.size,0",
        "retention.age,0s",
        "retention.age,999999d",
        "retention.total-size,0",
        "topic-expiry,-1s",
        "idempotency.keys,0",
        "idempotency.age,0",
        "redis.timeout,0",
        "webrtc.max-peers,0",
        "webrtc.connect-timeout,0",
        "webrtc.ports,50000",
        "webrtc.ports,6000-5000",
        "webrtc.ice-servers,example.com",
        "webrtc.ice-servers,turn:example.com",
        "heartbeat,0",
        "stall-timeout,0",
        "allowed-origins,example.com",
        "allowed-origins,https://example.com/",
        "token,two words",
        "meters-port,0",
        "memory-budget,1023KB",
        "parent-pid,0"
    })
    void aBadValueIsRefusedByName(String name, String value) {
        assertThatThrownBy(() -> bind(Map.of("pushbench." + name, value))).hasStackTraceContaining("pushbench." + name);
    }

    @Test
    void anEngineThatCannotUseRedisIsRefused() {
        assertThatThrownBy(
                        () -> bind(Map.of("pushbench.engine", "reactor", "pushbench.redis.url", "redis://127.0.0.1")))
                .hasStackTraceContaining("pushbench.engine must be cursor when pushbench.redis.url is set");
    }

    @Test
    void everySettingIsDescribedForIdesAndInTheManual() throws IOException {
        JsonNode metadata =
                JsonMapper.shared().readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"));
        String manual = Files.readString(Path.of("docs/configuration.md"));
        assertThat(metadata.get("properties"))
                .filteredOn(property -> property.get("name").asString().startsWith("pushbench."))
                .isNotEmpty()
                .allSatisfy(property -> {
                    assertThat(property.path("description").asString("")).isNotBlank();
                    assertThat(manual).contains("`" + property.get("name").asString() + "`");
                });
    }
}
