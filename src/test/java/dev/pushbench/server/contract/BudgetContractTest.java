package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings.EngineName;
import dev.pushbench.server.contract.SlowClients.Kind;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.servlet.delivery.Feeds;
import dev.pushbench.server.servlet.delivery.Outlet;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What slow clients can hold, and what the others get meanwhile. */
class BudgetContractTest extends Contract {
    private static final int LARGE = 1_000_000;

    /** Each direction has half of the budget, and large buffers three quarters of that. */
    private static final int ROOM = 6 << 20;

    BudgetContractTest() {
        super("memory-budget=16MB", "stall-timeout=2m");
    }

    @AfterEach
    void allIsGivenBack() {
        service.awaitEmptyBudget();
    }

    private double used(String direction) {
        return service.budget("used_bytes", direction);
    }

    /** Adds one client at a time, until the next would not fit. */
    private void fillInbound(SlowClients slow, Kind kind) throws IOException {
        for (int held = 1; held <= 4; held++) {
            double refusals = service.budget("refusals_total", "inbound");
            slow.add(kind, topic, "start", 1_200_000);
            int least = held * 1_190_000;
            Service.eventually(
                    () -> assertThat(used("inbound") >= least || service.budget("refusals_total", "inbound") > refusals)
                            .isTrue());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PAUSED_UPLOAD", "PAUSED_CHUNKS", "PAUSED_FRAME", "PAUSED_FRAGMENTS"})
    void pausedUploadsShutOutOnlyLargeOnesAndOnlyUntilTheyLeave(Kind kind) throws IOException {
        String large = "x".repeat(2_000_000);
        try (SlowClients slow = new SlowClients(service);
                Subscriber healthy = Via.WS.subscribe(service, topic, null)) {
            fillInbound(slow, kind);
            assertThat(used("inbound")).isBetween(3_500_000.0, (double) ROOM);

            HttpResponse<String> refused = service.post(path("messages"), large.getBytes(UTF_8));
            Service.assertProblem(refused, 503, "pushbench.memory-budget");
            assertThat(refused.headers().firstValue("Retry-After")).hasValue("2");
            try (RawClient sender = RawClient.webSocket(service, path("ws?receive=false"))) {
                sender.send(RawClient.TEXT, large);
                assertThat(sender.readCloseCode()).isEqualTo(1013);
            }
            healthy.expect(service.publish(topic, "small"), "small");
        }
        service.awaitEmptyBudget();
        service.publish(topic, large);
    }

    @Test
    void pollersOfOneReplyShareItsBytes() throws IOException {
        assumeFalse(wiring().tls(), "TLS copies a reply for each client");
        service.publish(topic, "\u0001".repeat(LARGE / 2));
        double refusals = service.budget("refusals_total", "outbound");
        double writes = service.meter("writes_total", Via.LONG_POLL);
        try (SlowClients slow = new SlowClients(service)) {
            for (int i = 0; i < 30; i++) {
                slow.add(Kind.POLLER, topic, "start", 0);
            }
            Service.eventually(() ->
                    assertThat(service.meter("writes_total", Via.LONG_POLL)).isEqualTo(writes + 30));
            assertThat(used("outbound")).isBetween(3.0 * LARGE, 3.1 * LARGE);
            assertThat(service.budget("refusals_total", "outbound")).isEqualTo(refusals);
        }
    }

    @Test
    void withoutRoomPollsAreRefusedOrShortenedAndStreamsWait() throws IOException {
        assumeFalse(wiring().tls(), "TLS copies a reply for each client");
        String large = "x".repeat(2_000_000);
        String first = service.publish(topic, "small");
        String second = service.publish(topic, large);
        try (SlowClients slow = new SlowClients(service)) {
            for (int held = 1; held <= 2; held++) {
                String other = Service.freshTopic();
                service.publish(other, large);
                slow.add(Kind.POLLER, other, "start", 0);
            }
            Service.eventually(() -> assertThat(used("outbound")).isGreaterThan(2 * large.length()));

            assertThat(Service.json(service.get(path("poll?after=start")).body())
                            .get("cursor")
                            .asString())
                    .isEqualTo(first);
            Service.assertProblem(service.get(path("long-poll?after=" + first)), 503, "pushbench.memory-budget");
            Service.assertProblem(service.post("/echo", large.getBytes(UTF_8)), 503, "pushbench.memory-budget");
            try (Subscriber frames = Via.WS.subscribe(service, topic, "start");
                    Subscriber events = Via.SSE.subscribe(service, topic, "start")) {
                frames.expect(first, "small");
                events.expect(first, "small");
                assertThat(used("outbound")).isLessThan(ROOM);

                slow.disconnect(0);
                slow.disconnect(0);
                frames.expect(second, large);
                events.expect(second, large);
            }
        }
    }

    @Test
    void smallBuffersThatOverdrawTheBudgetCostTheirClientsTheirPatience() throws IOException {
        double stalled = service.disconnects("stalled");
        service.publish(topic, "x".repeat(LARGE));
        try (SlowClients slow = new SlowClients(service);
                Subscriber healthy = Via.SSE.subscribe(service, topic, null);
                Lease others = service.bean(MemoryBudget.class).outbound().lease()) {
            slow.add(Kind.POLLER, topic, "start", 0);
            Service.eventually(() -> assertThat(used("outbound")).isGreaterThan(LARGE / 2.0));
            others.resize(8 << 20);
            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(stalled + 1));
            healthy.expect(service.publish(topic, "small"), "small");
        }
    }

    @Test
    void moreSlowClientsThanTomcatHasThreadsHoldUpNobody() throws IOException {
        try (SlowClients slow = new SlowClients(service)) {
            for (int i = 0; i < 220; i++) {
                slow.add(Kind.PAUSED_UPLOAD, topic, "start", 10);
            }
            assertThat(service.publish(topic, "small")).endsWith("-1");
        }
    }

    @Test
    void aSenderThatFailsInAnyWayClosesItsClient() {
        assumeTrue(engine == EngineName.SERVLET);
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        Outlet failing = new Outlet() {
            @Override
            public void write(Slice slice, boolean opening) {
                if (!opening) {
                    throw new OutOfMemoryError("as a test");
                }
            }

            @Override
            public void broke() {
                closed.complete(true);
            }
        };
        service.bean(Feeds.class)
                .of(service.bean(Admission.class).admit(topic, Transport.SSE), new Start.Head(), failing)
                .open();
        service.publish(topic, "x");
        assertThat(closed).succeedsWithin(Service.PATIENCE);
        service.expectWarning("Dropping a subscriber");
    }
}
