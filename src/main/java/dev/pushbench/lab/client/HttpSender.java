package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Redirects;
import dev.pushbench.lab.client.http.RequestFactory;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.targetfile.Acceptance;
import dev.pushbench.lab.targetfile.Protocol.HttpOutlet;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpResponse;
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

    private static final Set<Integer> NOT_LOGGED_IN = Set.of(401, 403);
    private static final byte[] NOTHING = {};

    private final EventLoop loop;
    private final ClientOptions options;
    private final Login login;
    private final ErrorText errors;
    private final RecoveryListener recovery;
    private final HttpOutlet outlet;
    private final Acceptance acceptance;
    private final RequestFactory requests;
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
    private boolean loggingIn;

    /** The bodies of the replies go to {@code echoes}. */
    HttpSender(ClientContext client, HttpOutlet outlet, @Nullable Inbox echoes, Receipts receipts) {
        this.loop = client.loop();
        this.options = client.options();
        this.login = client.login();
        this.errors = client.errors();
        this.recovery = client.recovery();
        this.outlet = outlet;
        this.acceptance = outlet.acceptance();
        this.requests = client.requests(outlet.request());
        this.requester = new HttpRequester(client.connector(), client.requests());
        this.echoes = echoes;
        this.receipts = receipts;
        this.keyPrefix =
                options.retryPublishes() && outlet.idempotencyHeader() != null ? UUID.randomUUID() + "-" : null;
    }

    @Override
    public CompletableFuture<Void> open() {
        return login.follow().thenCompose(loggedIn -> connect());
    }

    private CompletableFuture<Void> connect() {
        // A value that the client's socket is yet to save may be part of the address.
        return requests.route().isKnown() && requester.isFree()
                ? requester.open(requests.route().peek())
                : CompletableFuture.completedFuture(null);
    }

    @Override
    public boolean isReady() {
        return requester.isFree() && !waitingToRetry && !loggingIn;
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
        Redirects.Hop hop;
        try {
            hop = requests.next(payload);
        } catch (LabException unfit) {
            receipts.refused(ticket, errors.describe(unfit));
            loop.execute(receipts::senderReady);
            return;
        }
        if (keyPrefix != null) {
            hop.request().headers().set(outlet.idempotencyHeader(), keyPrefix + sent);
        }
        requester.send(hop.to(), hop.request(), this);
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
            if (NOT_LOGGED_IN.contains(response.status().code())) {
                logInAgain(this::settled);
                return;
            }
        }
        settled();
    }

    /** Express calls any text HTML. */
    private static boolean isPage(ByteBuf body) {
        return body.bytesBefore((byte) '<') >= 0;
    }

    private boolean isSuccess(FullHttpResponse response) {
        return acceptance.takes(response.status().code())
                && (!acceptance.readsBody()
                        || acceptance.takes(response.content().toString(UTF_8)));
    }

    /** A token may have run out, or the server may have lost its sessions. If the steps fail, so will the next request. */
    private void logInAgain(Runnable next) {
        if (!options.reconnect() || !login.hasSteps()) {
            next.run();
            return;
        }
        loggingIn = true;
        login.run()
                .whenComplete((done, failure) -> loop.execute(() -> {
                    loggingIn = false;
                    next.run();
                }));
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
        return requests.hasSecretBody();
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
        login.cancel();
        requester.close();
    }
}
