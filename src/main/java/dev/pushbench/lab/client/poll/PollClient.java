package dev.pushbench.lab.client.poll;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.http.Cookies;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.session.CursorTracker;
import dev.pushbench.lab.client.session.GapDetector;
import dev.pushbench.lab.client.session.Reconnector;
import dev.pushbench.lab.targetfile.Protocol.Poll;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A subscription by polling: long, with one request after another, or short, on a fixed beat. */
final class PollClient implements Connection, HttpRequester.Reply, PollShortcut.Listener {
    private final EventLoop loop;
    private final Requests requests;
    private final Cookies cookies;
    private final ErrorText errors;
    private final RecoveryListener recovery;
    private final Poll poll;
    private final RouteEndpoint route;
    private final HttpRequester requester;
    private final Reconnector reconnector;
    private final List<CursorTracker> cursors;
    private final GapDetector gaps;
    private final Inbox inbox;
    private final long intervalNanos;
    private final boolean mayShortcut;
    private final boolean mayBeCutOff;
    private @Nullable PollShortcut shortcut;
    private long nextBeat;
    private boolean answeredBefore;
    private boolean dialed;

    /** The beat falls {@code phase} (0 to 1) into each interval; a zero interval makes a long poll. */
    PollClient(ClientContext client, Poll poll, Inbox inbox, Duration interval, double phase) {
        this.loop = client.loop();
        this.requests = client.requests();
        this.cookies = requests.cookies();
        this.errors = client.errors();
        this.recovery = client.recovery();
        Integer limit = client.options().pollLimit();
        this.poll = limit == null ? poll : poll.limitedTo(limit);
        this.route = client.route(this.poll.route());
        this.requester = new HttpRequester(client.connector(), requests);
        this.reconnector = new Reconnector(client, this::poll, inbox::broke);
        this.cursors = poll.cursors().stream().map(CursorTracker::new).toList();
        this.gaps = GapDetector.of(client);
        this.inbox = inbox;
        this.mayShortcut = !route.varies() && !client.connector().hasTranscript();
        this.mayBeCutOff = client.connector().sockets().link() != null;
        this.intervalNanos = interval.toNanos();
        this.nextBeat = System.nanoTime() + (long) (phase * intervalNanos);
    }

    @Override
    public CompletableFuture<Void> open() {
        return reconnector.open();
    }

    private void poll() {
        if (!dialed && !poll.answersAtOnce()) {
            dial();
        } else if (!sendByShortcut() && requester.isFree()) {
            Endpoint endpoint = route.get();
            requester.send(endpoint, request(endpoint), this);
        }
    }

    private FullHttpRequest request(Endpoint endpoint) {
        FullHttpRequest request = requests.request(HttpMethod.GET, endpoint, Unpooled.EMPTY_BUFFER);
        for (CursorTracker cursor : cursors) {
            request.setUri(cursor.addTo(request.uri(), request.headers()));
        }
        return request;
    }

    /** Returns whether a poll is out on the shortcut. A cookie may change or expire, so a client with any takes none. */
    private boolean sendByShortcut() {
        if (shortcut != null && shortcut.isWaiting()) {
            return true;
        }
        if (!mayShortcut || !answeredBefore || !cookies.isEmpty()) {
            return false;
        }
        if (shortcut == null || !shortcut.isInStep()) {
            Endpoint endpoint = route.get();
            Channel idle = requester.idleChannel(endpoint);
            if (idle == null) {
                return false;
            }
            shortcut = PollShortcut.on(
                    idle,
                    () -> new PollShortcut(
                            requests.request(HttpMethod.GET, endpoint, Unpooled.EMPTY_BUFFER), cursors, this));
        }
        return shortcut.send();
    }

    @Override
    public void handOver() {
        if (requester.isFree()) {
            Endpoint endpoint = route.get();
            requester.adopt(endpoint, request(endpoint), this);
        }
    }

    /** No answer comes before the first message does, so a connection has to be enough. */
    private void dial() {
        dialed = true;
        requester.open(route.peek()).whenComplete((connected, failure) -> {
            if (failure == null) {
                reconnector.attempt();
                reconnector.established();
            } else {
                failed(errors.describe(failure));
            }
        });
    }

    @Override
    public boolean follows(HttpResponse redirect) {
        return !poll.emptyStatuses().contains(redirect.status().code());
    }

    @Override
    public void answered(FullHttpResponse response) {
        int status = response.status().code();
        // Servers say "nothing new" in all these ways.
        if (status / 100 != 2
                && status != 304
                && status != 408
                && !poll.emptyStatuses().contains(status)) {
            failed(errors.refusal(response.status(), response.content()));
            return;
        }
        int length = status / 100 == 2 ? response.content().readableBytes() : 0;
        int messages = take(response.headers()::get, ThreadLocalBuffer.copyOf(response.content()), 0, length);
        if (!answeredBefore && messages == 0 && Responses.mediaType(response).equals("text/html")) {
            recovery.noticed("the server answered a poll with text/html, which may be a login page");
        }
        goOn(messages, length);
    }

    @Override
    public void answered(PlainReply reply) {
        if (!reconnector.hasEnded()) {
            int messages = take(reply::header, reply.bytes(), reply.bodyFrom(), reply.to());
            int length = reply.to() - reply.bodyFrom();
            if (mayBeCutOff) {
                // A cut between two polls would go unnoticed.
                goOn(messages, length);
            } else {
                // Sending takes longer than reading, so the replies that other clients have waiting are timed first.
                loop.execute(() -> goOn(messages, length));
            }
        }
    }

    /** Gives the number of messages, or a negative one if they came with no cursor. */
    private int take(Function<String, @Nullable String> headers, byte[] bytes, int from, int to) {
        boolean placed = true;
        for (CursorTracker cursor : cursors) {
            placed &= cursor.readReply(headers, bytes, from, to);
        }
        gaps.announce(bytes, from, to, inbox);
        int messages = inbox.receive(bytes, from, to);
        return placed ? messages : -messages;
    }

    private void goOn(int messages, int length) {
        if (messages < 0) {
            failed("a poll's reply had a message and no cursor");
            return;
        }
        reconnector.established();
        if (intervalNanos == 0 || messages >= poll.fullMessages() || length > poll.fullBytes()) {
            reconnector.attempt();
        } else {
            pollOnBeat();
        }
        answeredBefore = true;
    }

    /** A beat that passed while a poll was out is made up at once, and the later ones keep their phase. */
    private void pollOnBeat() {
        long now = System.nanoTime();
        if (!answeredBefore) {
            skipBeatsUpTo(now);
        }
        long wait = nextBeat - now;
        skipBeatsUpTo(now + Math.max(0, wait));
        loop.schedule(reconnector::attempt, wait, TimeUnit.NANOSECONDS);
    }

    private void skipBeatsUpTo(long nanoTime) {
        if (nanoTime - nextBeat >= 0) {
            nextBeat += ((nanoTime - nextBeat) / intervalNanos + 1) * intervalNanos;
        }
    }

    @Override
    public void failed(String cause) {
        reconnector.lost(cause);
    }

    @Override
    public void failedForGood(String cause) {
        reconnector.lostForGood(cause);
    }

    @Override
    public void close() {
        reconnector.end();
        requester.close();
    }
}
