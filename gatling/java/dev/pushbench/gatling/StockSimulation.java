package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.dummy;
import static io.gatling.javaapi.core.CoreDsl.global;
import static io.gatling.javaapi.core.CoreDsl.pace;
import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.ws;

import com.sun.management.OperatingSystemMXBean;
import io.gatling.http.action.ws.WsInboundMessage;
import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.core.Simulation;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * A broadcast in nothing but Gatling's own WebSocket actions, to copy into any Gatling project. It checks that each
 * subscriber gets every message in order, and prints what that cost the generator. Start the server first, then:
 *
 * <pre>mvn gatling:test -Dgatling.simulationClass=dev.pushbench.gatling.StockSimulation -Dclients=100</pre>
 */
public final class StockSimulation extends Simulation {
    private static final String URL = System.getProperty("url", "http://127.0.0.1:8080");
    private static final int CLIENTS = Integer.parseInt(System.getProperty("clients", "100"));
    private static final int MESSAGES = Integer.parseInt(System.getProperty("messages", "6000"));
    private static final Duration INTERVAL = Duration.ofMillis(5);
    private static final Duration PATIENCE =
            INTERVAL.multipliedBy(3L * MESSAGES).plusSeconds(30);
    private static final int SIZE = 140;
    private static final String NEXT = "next";

    private final String path = "/topics/" + UUID.randomUUID() + "/ws";
    private final AtomicInteger connected = new AtomicInteger();
    private final LongAdder delivered = new LongAdder();
    private volatile Usage halfway = new Usage(0, 0);

    private record Usage(long deliveries, long cpuNanos) {}

    public StockSimulation() {
        ScenarioBuilder subscribers = scenario("subscribers")
                // A topic's ids start at 1, so a late subscriber can ask for all of them.
                .exec(ws("subscribe").connect(path + "?after=start"))
                .exitHereIfFailed()
                .exec(session -> {
                    connected.incrementAndGet();
                    return session.set(NEXT, 0);
                })
                // A check would take one message and let those behind it pass unseen.
                .asLongAsDuring(session -> session.getInt(NEXT) < MESSAGES && !session.isFailed(), PATIENCE)
                .on(pause(Duration.ofMillis(100)), ws.processUnmatchedMessages(this::audit))
                .exec(dummy("complete", 0)
                        .withSuccess(session -> session.getInt(NEXT) == MESSAGES && !session.isFailed()))
                .exec(ws("leave").close());

        ScenarioBuilder backend = scenario("backend")
                .exec(ws("connect").connect(path + "?receive=false"))
                .exitHereIfFailed()
                .asLongAsDuring(session -> connected.get() < CLIENTS, Duration.ofSeconds(30))
                .on(pause(Duration.ofMillis(100)))
                .repeat(MESSAGES, "n")
                .on(pace(INTERVAL), ws("publish").sendText(session -> message(session.getInt("n"))))
                .exec(ws("leave").close());

        setUp(subscribers.injectOpen(atOnceUsers(CLIENTS)), backend.injectOpen(atOnceUsers(1)))
                // By default Gatling keeps no message that no check waits for, and a full buffer drops the oldest.
                .protocols(http.wsBaseUrl(URL.replaceFirst("^http", "ws"))
                        .wsUnmatchedInboundMessageBufferSize(MESSAGES + 1))
                .assertions(global().failedRequests().count().is(0L));
    }

    private String message(int n) {
        if (n == MESSAGES / 2) {
            halfway = usage();
        } else if (n == MESSAGES - 1) {
            printCost(usage());
        }
        String stamp = "~" + n + "~";
        return stamp + "x".repeat(SIZE - stamp.length());
    }

    private Session audit(List<WsInboundMessage> messages, Session session) {
        int next = session.getInt(NEXT);
        for (WsInboundMessage message : messages) {
            String text = ((WsInboundMessage.Text) message).message();
            int stamp = text.indexOf('~') + 1;
            if (stamp > 0 && Integer.parseInt(text, stamp, text.indexOf('~', stamp), 10) != next++) {
                return session.markAsFailed();
            }
        }
        delivered.add(next - (long) session.getInt(NEXT));
        return session.set(NEXT, next);
    }

    private Usage usage() {
        return new Usage(
                delivered.sum(),
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime());
    }

    /** The first half lets the JIT compiler settle. */
    private void printCost(Usage end) {
        System.out.printf(
                "Second half: %,.0f deliveries for each CPU-second of the generator%n",
                (end.deliveries - halfway.deliveries) * 1e9 / (end.cpuNanos - halfway.cpuNanos));
    }
}
