package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.buffer.Envelope;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.targetfile.Protocol.HttpOutlet;
import dev.pushbench.lab.targetfile.Secrets;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Publishes by HTTP with one request in flight, so that it cannot reorder its own messages. */
final class HttpSender implements Sender, HttpRequester.Reply {
    /** The server is away, or a balancer says that it got no answer from it. */
    private static final Set<Integer> WORTH_RETRYING = Set.of(502, 503, 504);

    private static final byte[] NOTHING = {};

    private final EventLoop loop;
    private final ClientOptions options;
    private final Requests requests;
    private final ErrorText errors;
    private final RecoveryListener recovery;
    private final Secrets secrets;
    private final HttpOutlet outlet;
    private final HttpMethod method;
    private final Endpoint endpoint;
    private final Envelope envelope;
    private final HttpRequester requester;
    private final @Nullable Inbox echoes;
    private final Receipts receipts;

    /** Null unless publishes are retried. */
    private final @Nullable String keyPrefix;

    private byte[] payload = NOTHING;
    private int ticket;
    private long sent;
    private int failures;
    private boolean waitingToRetry;

    /** The bodies of the replies go to {@code echoes}. */
    HttpSender(ClientContext client, HttpOutlet outlet, Secrets secrets, @Nullable Inbox echoes, Receipts receipts) {
        this.loop = client.loop();
        this.options = client.options();
        this.requests = client.requests();
        this.errors = client.errors();
        this.recovery = client.recovery();
        this.secrets = secrets;
        this.outlet = outlet;
        this.method = HttpMethod.valueOf(outlet.method());
        this.endpoint = client.endpoint(outlet.route());
        this.envelope = new Envelope(outlet.body(), client.variables());
        this.requester = new HttpRequester(client.connector(), requests, endpoint);
        this.echoes = echoes;
        this.receipts = receipts;
        this.keyPrefix =
                options.retryPublishes() && outlet.idempotencyHeader() != null ? UUID.randomUUID() + "-" : null;
    }

    @Override
    public CompletableFuture<Void> open() {
        return requester.open();
    }

    @Override
    public boolean isReady() {
        return requester.isFree() && !waitingToRetry;
    }

    @Override
    public void send(byte[] payload, int ticket) {
        this.payload = payload;
        this.ticket = ticket;
        sent++;
        failures = 0;
        post();
    }

    private void post() {
        waitingToRetry = false;
        if (!requester.isFree()) {
            return;
        }
        FullHttpRequest request = requests.request(method, endpoint, envelope.around(payload));
        if (!request.headers().contains(HttpHeaderNames.CONTENT_TYPE)) {
            request.headers().set(HttpHeaderNames.CONTENT_TYPE, outlet.contentType());
        }
        request.headers()
                .setInt(HttpHeaderNames.CONTENT_LENGTH, request.content().readableBytes());
        if (keyPrefix != null) {
            request.headers().set(outlet.idempotencyHeader(), keyPrefix + sent);
        }
        requester.send(request, this);
    }

    @Override
    public void flush() {
        // Each request is flushed as it is sent.
    }

    @Override
    public void answered(FullHttpResponse response) {
        if (isSuccess(response)) {
            if (sent == 1 && Responses.mediaType(response).equals("text/html") && isPage(response.content())) {
                recovery.noticed("the server answered a publish with text/html, which may be a login page");
            }
            if (echoes != null) {
                echoes.receive(
                        ThreadLocalBuffer.copyOf(response.content()),
                        0,
                        response.content().readableBytes());
            }
            receipts.acknowledged(ticket);
        } else {
            String cause = errors.refusal(response.status(), response.content());
            if (WORTH_RETRYING.contains(response.status().code()) && retry(cause)) {
                return;
            }
            receipts.refused(ticket, cause);
        }
        settled();
    }

    /** Express calls any text HTML. */
    private static boolean isPage(ByteBuf body) {
        return body.bytesBefore((byte) '<') >= 0;
    }

    private boolean isSuccess(FullHttpResponse response) {
        int status = response.status().code();
        if (outlet.statuses().isEmpty() ? status / 100 != 2 : !outlet.statuses().contains(status)) {
            return false;
        }
        if (outlet.success() == null && outlet.failure() == null) {
            return true;
        }
        String body = response.content().toString(UTF_8);
        return (outlet.success() == null || outlet.success().matcher(body).find())
                && (outlet.failure() == null || !outlet.failure().matcher(body).find());
    }

    @Override
    public void failed(String cause) {
        if (!retry(cause)) {
            failedForGood(cause);
        }
    }

    @Override
    public void failedForGood(String cause) {
        receipts.unanswered(ticket, cause);
        settled();
    }

    /** Under an idempotency key a second copy would still be the server's fault. */
    @Override
    public void resending(String cause) {
        if (ticket >= 0) {
            recovery.retried(cause);
            if (keyPrefix == null) {
                receipts.resent(ticket);
            }
        }
    }

    @Override
    public boolean follows(HttpResponse redirect) {
        return !outlet.statuses().contains(redirect.status().code());
    }

    @Override
    public boolean hasSecretBody() {
        return envelope.holdsAny(secrets);
    }

    private boolean retry(String cause) {
        waitingToRetry = keyPrefix != null && ticket >= 0;
        if (waitingToRetry) {
            recovery.retried(cause);
            loop.schedule(this::post, options.delayNanos(failures++), TimeUnit.NANOSECONDS);
        }
        return waitingToRetry;
    }

    private void settled() {
        payload = NOTHING;
        receipts.senderReady();
    }

    @Override
    public void close() {
        requester.close();
    }
}
