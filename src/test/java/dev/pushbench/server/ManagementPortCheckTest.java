package dev.pushbench.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;

class ManagementPortCheckTest {
    @ParameterizedTest
    @ValueSource(strings = {"cursor", "servlet"})
    void aSeparatePortForActuatorStopsTheStart(String engine) {
        assertThatThrownBy(() -> new SpringApplicationBuilder(PushbenchServer.class)
                        .run(
                                "--server.port=0",
                                "--management.server.port=0",
                                "--management.server.address=127.0.0.1",
                                "--pushbench.engine=" + engine)
                        .close())
                .rootCause()
                .hasMessageContainingAll("management.server.port", "pushbench.meters-port");
    }
}
