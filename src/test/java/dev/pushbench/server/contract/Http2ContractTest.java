package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import dev.pushbench.server.contract.RawHttp2.Request;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What holds for a connection over HTTP/1.1 holds for each stream over HTTP/2. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class Http2ContractTest extends Contract {
    Http2ContractTest() {
        super("heartbeat=200ms", "stall-timeout=1s");
    }

    /** Unless the suite runs over HTTP/2 anyway, one engine has TLS and the other not. */
    @Override
    Wiring wiring() {
        return Wiring.CHOSEN.http2() ? Wiring.CHOSEN : Wiring.of(engine == EngineName.CURSOR ? "tls+http2" : "http2");
    }

    @Override
    List<EngineName> engines() {
        return List.of(EngineName.CURSOR, EngineName.REACTOR);
    }

    @Test
    void everyTransportDeliversOnOnePort() throws IOException {
        for (Via via : List.of(Via.WS, Via.SSE, Via.LONG_POLL, Via.POLL)) {
            try (Subscriber subscriber = via.subscribe(service, topic, null)) {
                String text = "é\n".repeat(50_000);
                subscriber.expect(service.publish(topic, text), text);
            }
        }
        Service.assertProblem(service.get(path("ws")), 400, "Upgrade");
    }

    @Test
    void aStalledStreamHoldsUpNoOtherAndIsResetAlone() throws IOException {
        double stalled = service.disconnects("stalled");
        try (RawHttp2 client = new RawHttp2(service)) {
            Request stuck = client.get(path("sse")).await("ready");
            Request healthy = client.get(path("sse")).allow(1 << 30).await("ready");
            service.publish(topic, "x".repeat(500_000) + "!");
            Request stuckPoll = client.get(path("poll?after=start"));
            healthy.await("x!");

            client.readUntil(() -> stuck.reset && stuckPoll.reset);
            assertThat(stuck.body.length()).isEqualTo(RawHttp2.WINDOW);
            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(stalled + 2));
            service.awaitSubscribers(Via.SSE, 1);
            service.publish(topic, "after");
            assertThat(healthy.await("after").reset).isFalse();
        }
    }

    @Test
    void aSlowStreamIsNotAStalledOneAndCatchesUp() throws Exception {
        try (RawHttp2 client = new RawHttp2(service)) {
            Request slow = client.get(path("sse")).await("ready");
            service.publish(topic, "x".repeat(700_000));
            service.publish(topic, "behind it");
            for (int step = 0; step < 30; step++) {
                int allowed = RawHttp2.WINDOW + step * 20_000;
                client.readUntil(() -> slow.body.length() >= allowed || slow.reset);
                Thread.sleep(50); // The pace is the point: one message takes longer than the timeout.
                slow.allow(20_000);
            }
            assertThat(slow.reset).isFalse();
            slow.allow(1 << 20).await("behind it");
        }
    }

    @Test
    void anIdleStreamGetsHeartbeatsBesideABusyOne() throws IOException {
        String busyTopic = Service.freshTopic();
        try (RawHttp2 client = new RawHttp2(service)) {
            Request idle = client.get(path("sse")).await("ready");
            Request busy =
                    client.get("/topics/" + busyTopic + "/sse").allow(1 << 30).await("ready");
            Service.eventually(() -> {
                busy.await(service.publish(busyTopic, "x"));
                assertThat(idle.body).contains("\n:\n\n");
            });
        }
    }

    @Test
    void eachStreamThatLeavesIsCountedOnce() throws IOException {
        double left = service.disconnects("client");
        try (RawHttp2 client = new RawHttp2(service)) {
            Request events = client.get(path("sse")).await("ready");
            double connections = service.meter("connections");
            client.get(path("sse"));
            Request parked = client.get(path("long-poll?after=start"));
            client.get(path("long-poll?after=start"));
            service.awaitSubscribers(Via.LONG_POLL, 2);
            assertThat(service.meter("connections")).isLessThanOrEqualTo(connections);

            events.cancel();
            parked.cancel();
            service.awaitSubscribers(Via.SSE, 1);
            service.awaitSubscribers(Via.LONG_POLL, 1);
            Service.eventually(() -> assertThat(service.disconnects("client")).isEqualTo(left + 2));
        }
        Service.eventually(() -> assertThat(service.disconnects("client")).isEqualTo(left + 4));
    }

    @Test
    void bytesAreThoseOfTheSocket() throws IOException {
        service.publish(topic, "m");
        double sent = service.meter("bytes_sent_total", Via.POLL);
        double received = service.meter("bytes_received_total", Via.POLL);
        try (RawHttp2 client = new RawHttp2(service)) {
            for (int i = 0; i < 3; i++) {
                Request poll = client.get(path("poll?after=start"));
                client.readUntil(() -> poll.ended);
            }
            assertThat(service.meter("bytes_sent_total", Via.POLL) - sent)
                    .isEqualTo((double) client.socket.bytesReceived);
            assertThat(service.meter("bytes_received_total", Via.POLL) - received)
                    .isEqualTo((double) client.socket.bytesSent);
        }
    }

    /** It uses up the service, so it goes last. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aShutdownEndsEachStreamEvenBesideOneThatIsStuck() throws IOException {
        String head = service.head("quiet");
        try (RawHttp2 client = new RawHttp2(service)) {
            Request events = client.get("/topics/quiet/sse").await("ready");
            Request poll = client.get("/topics/quiet/long-poll?timeout=120&after=" + head);
            Request stuck = client.get(path("sse")).await("ready");
            service.awaitSubscribers(Via.LONG_POLL, 1);
            service.publish(topic, "x".repeat(500_000));
            client.readUntil(() -> stuck.body.length() == RawHttp2.WINDOW);

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(service::shutDown);
            client.readUntil(() -> events.ended && poll.ended && stuck.reset);

            assertThat(poll.body).hasToString("{\"cursor\":\"%s\",\"messages\":[]}", head);
            assertThat(events.reset).isFalse();
            assertThat(stopped).succeedsWithin(Service.PATIENCE);
        }
    }
}
