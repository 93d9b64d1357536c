package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Core tier: the meters agree exactly with what a client saw. */
class MetersContractTest extends Contract {
    MetersContractTest() {
        super("gc-endpoint=true", "heartbeat=1h");
    }

    @ParameterizedTest
    @EnumSource(names = {"WS", "SSE", "LONG_POLL", "POLL"})
    void messagesWritesAndBytesAreExact(Via via) throws IOException {
        List<String> counters =
                List.of("messages_delivered_total", "writes_total", "bytes_sent_total", "bytes_received_total");
        List<Double> before =
                counters.stream().map(name -> service.meter(name, via)).toList();
        double published = service.meter("messages_published_total");
        try (RawClient client = new RawClient(service)) {
            if (via == Via.WS) {
                client.upgrade(path("ws"));
                client.send(RawClient.PONG, "counted too");
            } else if (via == Via.SSE) {
                client.get(path("sse?after=start"));
            }
            String id = "start";
            for (int n = 1; n <= 3; n++) {
                String after = id;
                id = service.publish(topic, "m" + n);
                if (via == Via.POLL || via == Via.LONG_POLL) {
                    client.get(path(via.path + "?after=" + after));
                }
                client.readThrough("\"m" + n + "\"}" + (via == Via.WS ? "" : via == Via.SSE ? "\n\n\r\n" : "]}"));
                // A message is counted without waiting for the next.
                double delivered = before.get(0) + n;
                Service.eventually(
                        () -> assertThat(service.meter(counters.get(0), via)).isEqualTo(delivered));
            }
            Service.eventually(() -> assertThat(IntStream.range(0, 4)
                            .mapToObj(i -> (long) (service.meter(counters.get(i), via) - before.get(i))))
                    .containsExactly(3L, 3L, client.bytesReceived, client.bytesSent));
        }
        assertThat(service.meter("messages_published_total")).isEqualTo(published + 3);
    }

    @ParameterizedTest
    @EnumSource(names = {"WS", "SSE", "LONG_POLL"})
    void aClientThatLeavesIsCountedOnce(Via via) throws IOException {
        double left = service.disconnects("client");
        double connections;
        try (RawClient client = new RawClient(service)) {
            if (via == Via.WS) {
                client.upgrade(path("ws"));
            } else {
                client.get(path(via.path + "?after=start"));
            }
            service.awaitSubscribers(via, 1);
            connections = service.meter("connections");
        }
        service.awaitSubscribers(via, 0);
        Service.eventually(() -> assertThat(service.disconnects("client")).isEqualTo(left + 1));
        Service.eventually(
                () -> assertThat(service.meter("connections")).isPositive().isLessThan(connections));
    }

    @Test
    void timersAndGaugesReport() throws IOException {
        try (Subscriber subscriber = Via.WS.subscribe(service, topic, null)) {
            for (int i = 0; i < 65; i++) {
                subscriber.expect(service.publish(topic, "x"), "x");
            }
        }
        assumeFalse(OS.WINDOWS.isCurrentOs(), "Resident memory is not reported on Windows");
        for (String series : List.of("service_time_seconds_sum", "retained_bytes", "process_resident_bytes")) {
            Service.eventually(
                    () -> assertThat(service.meter(series)).as(series).isPositive());
        }
        assertThat(service.get("/actuator/metrics/pushbench.subscribers?tag=transport:ws")
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void whatAnEngineDoesNotHaveIsAbsentAndNotZero() {
        if (engine == EngineName.SERVLET) {
            assertThat(service.get("/actuator/prometheus").body()).doesNotContain("eventloop_lag", "\"webrtc\"");
            return;
        }
        Service.eventually(
                () -> assertThat(service.meter("eventloop_lag_seconds_count")).isPositive());
        assertThat(service.get("/actuator/prometheus").body()).doesNotContain("\"stomp\"", "\"sockjs\"");
        for (String path : List.of("/stomp", "/stomp/sockjs/info", path("sockjs/info"))) {
            Service.assertProblem(service.get(path), 501, "pushbench.engine=servlet");
        }
    }

    @Test
    void actuatorGivesWhatTheLabReads() {
        assertThat(service.get("/actuator/prometheus").body()).contains("\nprocess_cpu_time_ns_total ");
        assertThat(Service.json(service.get("/actuator/info").body())
                        .at("/pushbench/engine")
                        .asString())
                .isEqualTo(engine.name().toLowerCase(Locale.ROOT));
        JsonNode memory = Service.json(service.post("/actuator/gc", new byte[0]).body());
        assertThat(memory.get("heapBytes").asLong()).isPositive();
        assertThat(memory.get("directBytes").asLong()).isPositive();
    }
}
