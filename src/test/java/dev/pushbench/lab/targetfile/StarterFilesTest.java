package dev.pushbench.lab.targetfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StarterFilesTest {
    @TempDir
    Path folder;

    static List<String> protocols() {
        return StarterFiles.PROTOCOLS;
    }

    private Target read(String text) throws IOException {
        return TargetFile.read(Files.writeString(folder.resolve("target.yaml"), text), Map.of());
    }

    @Test
    void everyTransportAndFramingHasOne() {
        assertThat(StarterFiles.PROTOCOLS)
                .containsAll(TransportRegistry.namesWith(TransportTraits.Capability.TARGET_FILES))
                .containsAll(FramingRegistry.sessions().stream()
                        .map(FramingTraits::name)
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void isValidAsItIsWritten(String protocol) throws IOException {
        assertThat(read(StarterFiles.text(protocol, "wss://push.example.test:8443"))
                        .isEncrypted())
                .isTrue();
    }

    @Test
    void thePathStaysText() throws IOException {
        Target target = read(StarterFiles.text("sse", "http://127.0.0.1:1/it's/$1\\{a}:b?c=${topic}"));

        assertThat(target.protocol()
                        .route(Transport.SSE.traits(), Protocol.EventStream.class)
                        .route()
                        .url()
                        .render(Variables.NONE.with(Variables.TOPIC, "news")))
                .isEqualTo("/it's/$1\\{a}:b?c=news");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost:8080",
                "ftp://host",
                "http://user:secret@host",
                "http://host:70000",
                "http://host/a\nb: c"
            })
    void aBadUrlIsRefusedAndNotRepeated(String url) {
        assertThatThrownBy(() -> StarterFiles.text("ws", url))
                .isInstanceOf(LabException.class)
                .hasMessageStartingWith("write the URL as")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aMisspeltProtocolGetsASuggestion() {
        assertThatThrownBy(() -> StarterFiles.protocol("stompp")).hasMessageContaining("'stomp'");
    }
}
