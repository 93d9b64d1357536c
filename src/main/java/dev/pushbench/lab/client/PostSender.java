package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.targetfile.Protocol.HttpOutlet;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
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
final class PostSender implements Sender, HttpLine.Reply {
    /** The server is away, or a balancer says that it got no answer from it. */
    private static final Set<Integer> WORTH_RETRYING = Set.of(502, 503, 504);

    private static final byte[] NOTHING = {};

    private final Dialer dialer;
    private final HttpOutlet outlet;
    private final HttpMethod method;
    private final Endpoint endpoint;
    private final Wrapping wrapping;
    private final HttpLine line;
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
    PostSender(Dialer dialer, HttpOutlet outlet, Variables variables, @Nullable Inbox echoes, Receipts receipts) {
        this.dialer = dialer;
        this.outlet = outlet;
        this.method = HttpMethod.valueOf(outlet.method());
        this.endpoint = dialer.site().endpoint(outlet.route(), variables);
        this.wrapping = new Wrapping(outlet.body(), variables);
        this.line = new HttpLine(dialer, endpoint);
        this.echoes = echoes;
        this.receipts = receipts;
        this.keyPrefix =
                dialer.terms().retryPublishes() && outlet.idempotencyHeader() != null ? UUID.randomUUID() + "-" : null;
    }

    @Override
    public CompletableFuture<Void> open() {
        return line.open();
    }

    @Override
    public boolean isReady() {
        return line.isFree() && !waitingToRetry;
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
        if (!line.isFree()) {
            return;
        }
        FullHttpRequest request = dialer.request(method, endpoint, wrapping.around(payload));
        if (!request.headers().contains(HttpHeaderNames.CONTENT_TYPE)) {
            request.headers().set(HttpHeaderNames.CONTENT_TYPE, outlet.contentType());
        }
        request.headers()
                .setInt(HttpHeaderNames.CONTENT_LENGTH, request.content().readableBytes());
        if (keyPrefix != null) {
            request.headers().set(outlet.idempotencyHeader(), keyPrefix + sent);
        }
        line.send(request, this);
    }

    @Override
    public void flush() {
        // Each request is flushed as it is sent.
    }

    @Override
    public void answered(FullHttpResponse response) {
        if (isSuccess(response)) {
            if (sent == 1 && Dialer.mediaType(response).equals("text/html") && isPage(response.content())) {
                dialer.setbacks().noticed("the server answered a publish with text/html, which may be a login page");
            }
            if (echoes != null) {
                echoes.receive(
                        Dialer.bytesOf(response.content()),
                        0,
                        response.content().readableBytes());
            }
            receipts.acknowledged(ticket);
        } else {
            String cause = dialer.refusal(response.status(), response.content());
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
            dialer.setbacks().retried(cause);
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
        return wrapping.holdsAny(dialer.site().target.secrets());
    }

    private boolean retry(String cause) {
        waitingToRetry = keyPrefix != null && ticket >= 0;
        if (waitingToRetry) {
            dialer.setbacks().retried(cause);
            dialer.loop().schedule(this::post, dialer.terms().delayNanos(failures++), TimeUnit.NANOSECONDS);
        }
        return waitingToRetry;
    }

    private void settled() {
        payload = NOTHING;
        receipts.senderReady();
    }

    @Override
    public void close() {
        line.close();
    }
}
