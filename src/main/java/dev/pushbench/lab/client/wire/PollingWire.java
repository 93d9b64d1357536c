package dev.pushbench.lab.client.wire;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.framing.ClientFramings;
import dev.pushbench.lab.client.framing.Polling;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A session's frames by long polling: a GET always waits for the server's, and the client's go in one POST at a time. */
@API(status = INTERNAL)
public final class PollingWire implements Wire {
    /** As much as a socket buffers before it asks its writer to wait. */
    private static final int MOST_QUEUED = 64 << 10;

    private static final long LEAVE_WAIT_MILLIS = 1000;

    private final EventLoop loop;
    private final Duration patience;
    private final Requests requests;
    private final ErrorText errors;
    private final Endpoint endpoint;
    private final Polling polling;
    private final Listener listener;
    private final MessageListener inbound;
    private final HttpRequester gets;
    private final HttpRequester posts;
    private final Get get = new Get();
    private final Queue<Queued> queue = new ArrayDeque<>(0);
    private long queuedBytes;
    private @Nullable Future<?> deadline;

    /** While it is set, no further GET goes out. */
    private @Nullable Runnable whenIdle;

    private Runnable afterLeaving = () -> {};
    private boolean heard;
    private boolean leaving;
    private boolean over;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Queued(byte[] frame, @Nullable Receipt receipt) {}

    PollingWire(HttpConnector connector, Requests requests, Endpoint endpoint, Polling polling, Listener listener) {
        this.loop = connector.sockets().loop();
        this.patience = connector.sockets().patience();
        this.requests = requests;
        this.errors = requests.errors();
        this.endpoint = endpoint;
        this.polling = polling;
        this.listener = listener;
        this.inbound = listener.inbound();
        this.gets = new HttpRequester(connector, requests);
        this.posts = new HttpRequester(connector, requests);
    }

    /** A {@link FramedClient.Carrier}, for framings that can poll. An HTTP/2 connection outlasts its sessions. */
    public static Factory wires(ClientContext client, Protocol.Socket socket, ClientFramings framings) {
        HttpConnector connector = client.connector();
        Requests requests = client.requests();
        RouteEndpoint route = client.route(socket.route());
        return new Factory() {
            private @Nullable PollingWire latest;

            @Override
            public Wire newWire(Listener listener) {
                latest = new PollingWire(connector, requests, route.get(), framings.newPolling(), listener);
                return latest;
            }

            @Override
            public void close() {
                if (latest == null || latest.over) {
                    connector.close();
                } else {
                    latest.afterLeaving = connector::close;
                }
            }
        };
    }

    @Override
    public void dial() {
        poll();
        deadline = loop.schedule(
                () -> fail("no answer within " + patience.toSeconds() + " s" + listener.awaited()),
                patience.toSeconds(),
                TimeUnit.SECONDS);
        listener.opened();
    }

    @Override
    public void establish() {
        stopClock();
        listener.established();
    }

    private void stopClock() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private void poll() {
        gets.send(endpoint, request(HttpMethod.GET, Unpooled.EMPTY_BUFFER), get);
    }

    private FullHttpRequest request(HttpMethod method, ByteBuf body) {
        return requests.request(method, endpoint, body).setUri(polling.path(endpoint.pathAndQuery));
    }

    @Override
    public boolean isWritable() {
        return !over && queuedBytes < MOST_QUEUED;
    }

    @Override
    public void write(ByteBuf frame, boolean binary, @Nullable Receipt receipt) {
        queuedBytes += frame.readableBytes();
        queue.add(new Queued(ByteBufUtil.getBytes(frame), receipt));
        frame.release();
    }

    /** A frame that is too large by itself goes out all the same, and the server says what it makes of that. */
    @Override
    public void flush() {
        if (over || queue.isEmpty() || !posts.isFree()) {
            return;
        }
        ByteBuf body = Unpooled.buffer((int) Math.min(queuedBytes + queue.size(), MOST_QUEUED));
        List<Receipt> receipts = new ArrayList<>();
        do {
            Queued next = queue.remove();
            queuedBytes -= next.frame.length;
            if (body.isReadable()) {
                body.writeByte(polling.separator());
            }
            body.writeBytes(next.frame);
            if (next.receipt != null) {
                receipts.add(next.receipt);
            }
        } while (!queue.isEmpty() && body.readableBytes() + 1L + queue.element().frame.length <= polling.largestPost());
        FullHttpRequest request = request(HttpMethod.POST, body);
        request.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "text/plain;charset=UTF-8")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
        posts.send(endpoint, request, new Post(receipts));
    }

    @Override
    public boolean wasSilent() {
        boolean silent = !heard;
        heard = false;
        return silent;
    }

    /** Lets the requests under way end, and sends what is queued. */
    void pause(Runnable whenIdle) {
        this.whenIdle = whenIdle;
        noteIfIdle();
    }

    private void noteIfIdle() {
        if (whenIdle != null && !over && gets.isFree() && posts.isFree()) {
            whenIdle.run();
        }
    }

    /** The GET stays out until the server has the goodbye, since it would take that request's end for a break. */
    @Override
    public void leave() {
        leaving = true;
        write(polling.goodbye(), false, null);
        flush();
        deadline = loop.schedule(this::abandon, LEAVE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public boolean abandon() {
        boolean going = !over;
        over = true;
        stopClock();
        gets.abandon();
        posts.abandon();
        afterLeaving.run();
        return going;
    }

    private void fail(String cause) {
        if (abandon()) {
            listener.lost(cause);
        }
    }

    private abstract class Exchange implements HttpRequester.Reply {
        abstract void accepted(ByteBuf body);

        @Override
        public void answered(FullHttpResponse response) {
            if (response.status().code() / 100 != 2) {
                fail(errors.refusal(response.status(), response.content()) + listener.awaited());
                return;
            }
            try {
                accepted(response.content());
                noteIfIdle();
            } catch (InputLimitException e) {
                failedForGood(errors.describe(e));
            } catch (RuntimeException e) {
                fail(errors.describe(e));
            }
        }

        @Override
        public void failed(String cause) {
            fail(cause);
        }

        @Override
        public void failedForGood(String cause) {
            if (abandon()) {
                listener.lostForGood(cause);
            }
        }
    }

    private final class Get extends Exchange {
        @Override
        void accepted(ByteBuf body) {
            heard = true;
            polling.unpack(ThreadLocalBuffer.copyOf(body), 0, body.readableBytes(), inbound);
            if (whenIdle == null && !leaving && !over) {
                poll();
            }
        }
    }

    private final class Post extends Exchange {
        private final List<Receipt> receipts;

        Post(List<Receipt> receipts) {
            this.receipts = receipts;
        }

        @Override
        void accepted(ByteBuf body) {
            receipts.forEach(Receipt::carried);
            flush();
            if (leaving && posts.isFree()) {
                abandon();
            } else {
                listener.writable();
            }
        }

        @Override
        public void resending(String cause) {
            receipts.forEach(Receipt::resent);
        }

        /** A session's first frames hold its credentials. */
        @Override
        public boolean hasSecretBody() {
            return true;
        }
    }
}
