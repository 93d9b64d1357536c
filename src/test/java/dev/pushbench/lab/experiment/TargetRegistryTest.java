package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Absence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetRegistryTest {
    private static Plan fitted(String options) {
        Plan plan = Specs.plan("scenario=broadcast", options);
        return new TargetRegistry(plan).fit(plan);
    }

    @Test
    void sockJsRunsOnlyWhereTheEngineOrTheTargetHasIt() {
        Plan plan = fitted("transports=sockjs engines=cursor,servlet targets=pushbench,spring-stomp");

        assertThat(plan.cells())
                .extracting(RunSpec::title)
                .containsExactly("broadcast sockjs servlet x100", "broadcast spring-stomp/sockjs x100");
        assertThat(plan.absences()).containsExactly(new Absence("broadcast", "", "pushbench", "cursor", "sockjs"));
        assertThatThrownBy(() -> fitted("transports=sockjs engines=reactor"))
                .hasMessageEndingWith("set engines to servlet");
        assertThatThrownBy(() -> fitted("transports=sockjs targets=cluster")).hasMessageEndingWith("has no 'sockjs'");
        assertThatThrownBy(() -> fitted("transports=sockjs engines=servlet tls=true"))
                .hasMessageContaining("servlet engine has no tls");
    }

    @Test
    void whatATransportCannotDoIsAbsent() {
        Plan plan = fitted("transports=ws,sse http2=false,true compression=off,message");

        assertThat(plan.cells())
                .extracting(RunSpec::title)
                .containsExactlyInAnyOrder(
                        "broadcast ws x100 http2=false compression=off",
                        "broadcast ws x100 http2=false compression=message",
                        "broadcast sse x100 http2=false compression=off",
                        "broadcast sse x100 http2=true compression=off");
        assertThat(plan.absences()).hasSize(4);
    }

    @Test
    void aTargetTakesOnlyTheRunsThatItsUrlAllows(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("plain.yaml"), "url: http://127.0.0.1:1\nprotocol: pushbench");

        assertThat(fitted("transports=ws tls=false,true targets=" + file).absences())
                .containsExactly(new Absence("broadcast", "tls=true", "plain", null, "ws"));
    }

    @Test
    void streamedRepliesNeedAStreamAndTokensNeedTheSource(@TempDir Path folder) throws IOException {
        Path model = Files.writeString(folder.resolve("model.yaml"), "url: http://127.0.0.1:1\nstream: /chat");

        Map.of(
                        "",
                        "name a target file that has a 'stream'",
                        " targets=nchan",
                        "has no 'stream'",
                        " scenario=broadcast targets=" + model,
                        "needs --scenario stream",
                        " tokens=5 targets=" + model,
                        "has neither ${source} nor source-port",
                        " tokens=1501 targets=nginx-buffered",
                        "a reply takes 30.0 s",
                        " tokens=100000 token-rate=100000 rate=101 targets=nginx-buffered",
                        "100 million tokens",
                        " targets=nginx-buffered," + model,
                        "cannot be compared")
                .forEach((options, cause) -> assertThatThrownBy(() -> fitted("scenario=stream" + options))
                        .hasMessageContaining(cause));
    }

    @Test
    void aTargetThatTakesNoMessagesCanOnlyBeListenedTo(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("feed.yaml"), "url: http://127.0.0.1:1\nsse: /s\npoll: /p");

        assertThat(fitted("scenario=listen transports=sse,poll targets=" + file).cells())
                .extracting(RunSpec::title)
                .containsExactly("listen feed/sse x100");
        assertThatThrownBy(() -> fitted("scenario=listen transports=poll targets=" + file))
                .hasMessageContaining("needs 'sequence' or 'each'");
        assertThatThrownBy(() -> fitted("transports=sse targets=" + file))
                .hasMessageContainingAll("has no 'publish'", "--scenario listen");
    }

    @ParameterizedTest
    @CsvSource({
        "scenario=listen, sends nothing by itself",
        "transports=ws http2=true, http2 applies only to sse",
        "transports=poll compression=stream, compression applies only to ws",
        "payload=json size=63B, a size of at least 64B",
        "url=http://127.0.0.1:1 tls=true, cannot go with url",
        "certificates=pom.xml, goes with an https url",
        "url=wss://127.0.0.1:1 certificates=none.pem, there is no file none.pem"
    })
    void whatMakesNoSenseIsRefused(String options, String error) {
        assertThatThrownBy(() -> fitted(options))
                .isInstanceOf(LabException.class)
                .hasMessageContaining(error);
    }
}
