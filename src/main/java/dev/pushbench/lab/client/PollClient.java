package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import io.netty.handler.codec.http.FullHttpResponse;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A subscription by polling: long, with one request after another, or short, on a fixed beat. */
final class PollClient implements Connection, HttpLine.Reply {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    // The protocol cuts a reply at these, and a client that gets a full one asks again at once.
    private static final int FULL_REPLY_MESSAGES = 1000;
    private static final int FULL_REPLY_BYTES = 1 << 20;

    private final Dialer dialer;
    private final HttpLine line;
    private final String path;
    private final Inbox inbox;
    private final long intervalNanos;
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private long nextBeat;
    private @Nullable String cursor;

    /** The beat falls {@code phase} (0 to 1) into each interval; a zero interval makes a long poll. */
    PollClient(Dialer dialer, String path, Inbox inbox, Duration interval, double phase) {
        this.dialer = dialer;
        this.line = new HttpLine(dialer);
        this.path = path;
        this.inbox = inbox;
        this.intervalNanos = interval.toNanos();
        this.nextBeat = System.nanoTime() + (long) (phase * intervalNanos);
    }

    @Override
    public CompletableFuture<Void> open() {
        poll();
        return opened;
    }

    private void poll() {
        if (line.isFree()) {
            line.send(dialer.get(cursor == null ? path : path + "?after=" + URLEncoder.encode(cursor, UTF_8)), this);
        }
    }

    @Override
    public void answered(FullHttpResponse response) {
        if (response.status().code() != 200) {
            failed(Dialer.refusal(response.status(), response.content()));
            return;
        }
        int length = response.content().readableBytes();
        byte[] body = Dialer.bytesOf(response.content());
        String next = Envelopes.cursorOfReply(body, length);
        if (next == null) {
            failed("a poll's reply had no cursor");
            return;
        }
        cursor = next;
        Envelopes.announceGapOfReply(body, length, inbox);
        boolean full = inbox.receive(body, 0, length) >= FULL_REPLY_MESSAGES || length > FULL_REPLY_BYTES;
        boolean first = opened.complete(null);
        if (intervalNanos == 0 || full) {
            poll();
        } else {
            pollOnBeat(first);
        }
    }

    /** A beat that passed while a poll was out is made up at once, and the later ones keep their phase. */
    private void pollOnBeat(boolean first) {
        long now = System.nanoTime();
        if (first) {
            skipBeatsUpTo(now);
        }
        long wait = nextBeat - now;
        skipBeatsUpTo(now + Math.max(0, wait));
        dialer.loop().schedule(this::poll, wait, TimeUnit.NANOSECONDS);
    }

    private void skipBeatsUpTo(long nanoTime) {
        if (nanoTime - nextBeat >= 0) {
            nextBeat += ((nanoTime - nextBeat) / intervalNanos + 1) * intervalNanos;
        }
    }

    @Override
    public void failed(String cause) {
        if (!opened.completeExceptionally(new LabException(cause))) {
            inbox.broke(cause);
            dialer.loop().schedule(this::poll, RETRY_NANOS, TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void close() {
        line.close();
    }
}
