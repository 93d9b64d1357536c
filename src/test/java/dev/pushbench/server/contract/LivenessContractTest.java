package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Core tier: heartbeats, and clients that stop reading or answering. */
class LivenessContractTest extends Contract {
    LivenessContractTest() {
        super("heartbeat=200ms", "stall-timeout=1500ms");
    }

    @Test
    void idleStreamsGetHeartbeatsAndOnlyASilentWebSocketIsDropped() throws IOException {
        double stalled = service.disconnects("stalled");
        try (JdkWebSocket answering = new JdkWebSocket(service, path("ws"));
                EventSource events = new EventSource(service, path("sse"));
                RawClient silent = RawClient.webSocket(service, path("ws?receive=false"))) {
            events.awaitReady();
            assertThat(events.readLine()).startsWith(":");
            assertThat(silent.readToEnd()).matches("(\\x89\\x00)+");
            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(stalled + 1));
            String id = service.publish(topic, "still here");
            answering.awaitReady().expect(id, "still here");
            events.expect(id, "still here");
            assertThat(answering.pings).hasValueGreaterThan(1);
        }
    }

    @Test
    void clientsThatStopReadingAreDroppedWhileOthersGetEverything() throws IOException {
        double stalled = service.disconnects("stalled");
        String text = "x".repeat(2_000_000);
        try (RawClient socket = RawClient.webSocket(service, path("ws"));
                RawClient events = new RawClient(service);
                RawClient poll = new RawClient(service);
                Subscriber healthy = Via.WS.subscribe(service, topic, null)) {
            assertThat(socket.readFrame().payload()).contains("ready");
            events.get(path("sse?after=start"));
            for (int i = 0; i < 4; i++) {
                healthy.expect(service.publish(topic, text), text);
            }
            // Its stall begins with its first request, so the others must not wait for anything.
            for (int i = 0; i < 4; i++) {
                poll.get(path("poll?after=start"));
            }
            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(stalled + 3));
            healthy.expect(service.publish(topic, "after"), "after");
        }
    }

    @Test
    void unfinishedRequestsAndMessagesStallButAnIdleConnectionDoesNot() throws IOException {
        double stalled = service.disconnects("stalled");
        try (SlowClients slow = new SlowClients(service);
                RawClient idle = new RawClient(service);
                RawClient head = new RawClient(service);
                RawClient fragments = RawClient.webSocket(service, path("ws?receive=false"))) {
            idle.get(path("poll"));
            idle.readThrough("]}");
            head.write("GET " + path("poll") + " HTTP/1.1\r\nHost:");
            slow.add(SlowClients.Kind.PAUSED_UPLOAD, topic, "start", 100_000);
            slow.add(SlowClients.Kind.PAUSED_CHUNKS, topic, "start", 10);
            fragments.write(RawClient.frame(RawClient.TEXT, false, new byte[20_000]));

            assertThatThrownBy(() -> {
                        for (int i = 0; i < 100; i++) {
                            fragments.send(RawClient.PONG, fragments.readFrame().payload());
                        }
                    })
                    .as("answering pings does not keep a message open")
                    .isInstanceOf(IOException.class);
            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(stalled + 4));
            service.awaitEmptyBudget();
            idle.get(path("poll"));
            assertThat(idle.readThrough("]}")).contains("-0\"");
        }
    }

    @Test
    void aSlowSenderIsNotAStalledOne() throws Exception {
        try (RawClient slow = new RawClient(service)) {
            slow.write("POST " + path("messages") + " HTTP/1.1\r\nHost: x\r\nContent-Length: 20\r\n\r\n");
            for (int i = 0; i < 20; i++) {
                Thread.sleep(110); // The pace is the point: the body takes longer than the timeout.
                slow.write("x");
            }
            assertThat(slow.readThrough("}")).startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void aSlowReaderIsNotAStalledOne() throws Exception {
        double stalled = service.disconnects("stalled");
        service.publish(topic, "x".repeat(2_000_000));
        try (RawClient slow = new RawClient(service)) {
            slow.get(path("sse?after=start"));
            for (int i = 0; i < 100; i++) {
                slow.read(20_000);
                Thread.sleep(25); // The pace is the point: one message takes longer than the timeout.
            }
            slow.readThrough("\"}\n\n");
            assertThat(service.disconnects("stalled")).isEqualTo(stalled);
        }
    }

    @Test
    void aPublisherThatTakesNoAcksIsNoLongerRead() throws IOException {
        String burst = new String(RawClient.frame(RawClient.TEXT, true, new byte[] {'x'}), ISO_8859_1).repeat(1000);
        double stalled = service.disconnects("stalled");
        try (RawClient publisher = RawClient.webSocket(service, path("ws?receive=false&ack=true"))) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 10_000; i++) {
                            publisher.write(burst);
                        }
                    })
                    .isInstanceOf(IOException.class);
            long published = Long.parseLong(service.head(topic).replaceAll(".*-", ""));
            assertThat(published).isPositive().isLessThan(publisher.bytesSent / 7);
            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(stalled + 1));
        }
    }
}
