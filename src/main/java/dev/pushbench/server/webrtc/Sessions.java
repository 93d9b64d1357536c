package dev.pushbench.server.webrtc;

import dev.pushbench.rtc.RtcException;
import dev.pushbench.rtc.Stack;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.config.WebRtcSettings;
import dev.pushbench.server.connection.Liveness;
import dev.pushbench.server.connection.StallLimits;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Wish;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.wire.Loans;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * All WebRTC sessions. Calls into the library wait for its threads, so they are made on one thread of their own and never
 * on an event loop. That thread and the library start with the first offer.
 */
@Component
public final class Sessions implements SmartLifecycle {
    private static final Duration CLOSING_TIME = Session.LINGER.plusMillis(200);

    private final Shared shared;
    private final Liveness.Limits limits;
    private final Map<String, Session> byId = new HashMap<>();
    private final AtomicInteger peers = new AtomicInteger();
    private volatile boolean running;
    private boolean watching;

    /** One that has passed every check. */
    public record Client(Offer offer, Admission.Seat seat, Wish wish) {}

    public record Answer(String sessionId, String sdp) {}

    record Shared(
            WebRtcSettings settings,
            Stack stack,
            EventExecutor thread,
            Store store,
            MessageRules rules,
            MemoryBudget budget,
            Loans loans,
            Meters meters) {}

    Sessions(Settings settings, Store store, MessageRules rules, MemoryBudget budget, Loans loans, Meters meters) {
        EventExecutor thread = new DefaultEventExecutor(new DefaultThreadFactory("pushbench-webrtc", true));
        this.shared = new Shared(settings.webrtc(), new Stack(), thread, store, rules, budget, loans, meters);
        this.limits = Liveness.Limits.of(settings);
    }

    /** Throws a {@link Refusal} unless this is an offer to answer. */
    public Offer read(String sdp) {
        if (!shared.settings.enabled()) {
            throw new Refusal(HttpStatus.NOT_IMPLEMENTED, "WebRTC is turned off; set pushbench.webrtc.enabled=true");
        }
        return Offer.read(sdp, !shared.settings.iceServers().isEmpty());
    }

    /** Takes over the seat. The result fails with a {@link Refusal} or a {@link CapacityException}. */
    public CompletableFuture<Answer> open(Client client) {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        int most = shared.settings.maxPeers();
        // Counted before the thread gets to it, so that offers cannot queue up without end.
        if (peers.incrementAndGet() > most) {
            refuse(
                    client,
                    answer,
                    new CapacityException(
                            "There are already " + most + " WebRTC sessions; raise pushbench.webrtc.max-peers"));
        } else {
            shared.thread.execute(() -> begin(client, answer));
        }
        return answer;
    }

    private void refuse(Client client, CompletableFuture<Answer> answer, RuntimeException refusal) {
        peers.decrementAndGet();
        client.seat.release();
        answer.completeExceptionally(refusal);
    }

    private void begin(Client client, CompletableFuture<Answer> answer) {
        if (!running) {
            refuse(client, answer, new CapacityException(Admission.SHUTTING_DOWN));
            return;
        }
        Session session;
        try {
            session = new Session(shared, client);
        } catch (RtcException unavailable) {
            refuse(client, answer, new Refusal(HttpStatus.NOT_IMPLEMENTED, String.valueOf(unavailable.getMessage())));
            return;
        } catch (RuntimeException | Error nativeFailure) {
            refuse(client, answer, new IllegalStateException(nativeFailure));
            return;
        }
        startWatching();
        String id = UUID.randomUUID().toString();
        byId.put(id, session);
        session.gone.thenRun(() -> {
            byId.remove(id);
            peers.decrementAndGet();
            answer.completeExceptionally(new CapacityException("The session ended before its answer was ready"));
        });
        session.answer().whenComplete((sdp, failure) -> {
            RuntimeException refusal = objection(sdp, failure);
            if (refusal == null) {
                answer.complete(new Answer(id, sdp));
            } else {
                answer.completeExceptionally(refusal);
                session.drop(null);
            }
        });
    }

    private static @Nullable RuntimeException objection(String sdp, @Nullable Throwable failure) {
        if (failure != null) {
            Throwable cause = failure.getCause() != null ? failure.getCause() : failure;
            return Refusal.badRequest("The offer was refused: " + cause.getMessage());
        }
        if (sdp.contains("\nm=application 0 ")) {
            return Refusal.badRequest("The offer's data channel must use UDP/DTLS/SCTP");
        }
        return sdp.contains("\na=candidate:")
                ? null
                : new CapacityException(
                        "No UDP port could be opened; widen pushbench.webrtc.ports, or raise ulimit -n");
    }

    /** Gives whether there was such a session. */
    public CompletableFuture<Boolean> end(String topicName, String id) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Session session = byId.get(id);
                    if (session == null || !session.isOn(topicName)) {
                        return false;
                    }
                    session.drop(Disconnect.CLIENT);
                    return true;
                },
                shared.thread);
    }

    private void startWatching() {
        if (!watching) {
            watching = true;
            long millis = Math.max(1, Math.min(2000, TimeUnit.NANOSECONDS.toMillis(limits.stallNanos()) / 8));
            shared.thread.scheduleWithFixedDelay(this::watch, millis, millis, TimeUnit.MILLISECONDS);
        }
    }

    private void watch() {
        long stallNanos = StallLimits.of(limits, shared.budget).output().stallNanos();
        List.copyOf(byId.values()).forEach(session -> session.dropIfStalled(stallNanos));
        if (shared.stack.residueBytes() > Runtime.getRuntime().maxMemory() / 8) {
            dismissAll(
                    WebSocketCloseStatus.SERVICE_RESTART,
                    "WebRTC is restarting to free memory; connect again",
                    Disconnect.ERROR);
        }
    }

    private CompletableFuture<Void> dismissAll(WebSocketCloseStatus status, String text, Disconnect reason) {
        List<Session> all = List.copyOf(byId.values());
        shared.stack.close();
        all.forEach(session -> session.dismiss(status, text, reason));
        return CompletableFuture.allOf(all.stream().map(session -> session.gone).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        CompletableFuture.supplyAsync(
                        () -> dismissAll(
                                WebSocketCloseStatus.ENDPOINT_UNAVAILABLE,
                                Admission.SHUTTING_DOWN,
                                Disconnect.SHUTDOWN),
                        shared.thread)
                .thenCompose(allGone -> allGone)
                .thenRun(() -> shared.thread.shutdownGracefully(1, 2, TimeUnit.SECONDS))
                .completeOnTimeout(null, CLOSING_TIME.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
