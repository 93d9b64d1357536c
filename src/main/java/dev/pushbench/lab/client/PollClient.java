package dev.pushbench.lab.client;

import dev.pushbench.lab.targetfile.Protocol.Poll;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A subscription by polling: long, with one request after another, or short, on a fixed beat. */
final class PollClient implements Connection, HttpLine.Reply {
    private final Dialer dialer;
    private final Poll poll;
    private final Endpoint endpoint;
    private final HttpLine line;
    private final Lifeline lifeline;
    private final List<Bookmark> bookmarks;
    private final Gaps gaps;
    private final Inbox inbox;
    private final long intervalNanos;
    private long nextBeat;
    private boolean answeredBefore;

    /** The beat falls {@code phase} (0 to 1) into each interval; a zero interval makes a long poll. */
    PollClient(Dialer dialer, Poll poll, Variables variables, Inbox inbox, Duration interval, double phase) {
        this.dialer = dialer;
        Integer limit = dialer.terms().pollLimit();
        this.poll = limit == null ? poll : poll.limitedTo(limit);
        this.endpoint = dialer.site().endpoint(this.poll.route(), variables);
        this.line = new HttpLine(dialer, endpoint);
        this.lifeline = new Lifeline(dialer, this::poll, inbox::broke);
        this.bookmarks = poll.cursors().stream().map(Bookmark::new).toList();
        this.gaps = new Gaps(dialer.site().protocol().gap());
        this.inbox = inbox;
        this.intervalNanos = interval.toNanos();
        this.nextBeat = System.nanoTime() + (long) (phase * intervalNanos);
    }

    @Override
    public CompletableFuture<Void> open() {
        if (poll.answersAtOnce()) {
            return lifeline.open();
        }
        // No answer comes before the first message does, so a connection has to be enough.
        return line.open().thenCompose(connected -> {
            CompletableFuture<Void> opened = lifeline.open();
            lifeline.established();
            return opened;
        });
    }

    private void poll() {
        if (line.isFree()) {
            FullHttpRequest request = dialer.request(HttpMethod.GET, endpoint, Unpooled.EMPTY_BUFFER);
            for (Bookmark bookmark : bookmarks) {
                request.setUri(bookmark.addTo(request.uri(), request.headers()));
            }
            line.send(request, this);
        }
    }

    @Override
    public void answered(FullHttpResponse response) {
        int status = response.status().code();
        // Servers say "nothing new" in all these ways.
        if (status / 100 != 2 && status != 304 && status != 408) {
            failed(dialer.refusal(response.status(), response.content()));
            return;
        }
        int length = status / 100 == 2 ? response.content().readableBytes() : 0;
        byte[] body = Dialer.bytesOf(response.content());
        boolean placed = true;
        for (Bookmark bookmark : bookmarks) {
            placed &= bookmark.readReply(response.headers(), body, length);
        }
        gaps.announce(body, 0, length, inbox);
        int messages = inbox.receive(body, 0, length);
        if (!placed && messages > 0) {
            failed("a poll's reply had a message and no cursor");
            return;
        }
        if (!answeredBefore && messages == 0 && Dialer.mediaType(response).equals("text/html")) {
            dialer.setbacks().noticed("the server answered a poll with text/html, which may be a login page");
        }
        lifeline.established();
        if (intervalNanos == 0 || messages >= poll.fullMessages() || length > poll.fullBytes()) {
            lifeline.attempt();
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
        dialer.loop().schedule(lifeline::attempt, wait, TimeUnit.NANOSECONDS);
    }

    private void skipBeatsUpTo(long nanoTime) {
        if (nanoTime - nextBeat >= 0) {
            nextBeat += ((nanoTime - nextBeat) / intervalNanos + 1) * intervalNanos;
        }
    }

    @Override
    public void failed(String cause) {
        lifeline.lost(cause);
    }

    @Override
    public void failedForGood(String cause) {
        lifeline.lostForGood(cause);
    }

    @Override
    public void close() {
        lifeline.end();
        line.close();
    }
}
