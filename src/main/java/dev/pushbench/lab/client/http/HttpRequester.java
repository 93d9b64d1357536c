package dev.pushbench.lab.client.http;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.http.Redirects.Hop;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One route's requests, one at a time. It takes their cookies and follows their redirects. */
@API(status = INTERNAL)
public final class HttpRequester implements HttpConnection.Listener {
    private final HttpConnector connector;
    private final Requests requests;

    /** To the origin of the latest request, which changes only if a saved url does. */
    private @Nullable HttpConnection home;

    private String homeOrigin = "";

    /** To the origin that a redirect last led to, other than the route's own. */
    private @Nullable HttpConnection away;

    private String awayOrigin = "";
    private @Nullable Hop hop;
    private @Nullable Reply waiting;
    private boolean closed;

    public interface Reply {
        /** The response is valid during the call. */
        void answered(FullHttpResponse response);

        void failed(String cause);

        /** A failure that another request would only repeat. */
        default void failedForGood(String cause) {
            failed(cause);
        }

        /** The request goes out again, though the server may have acted on it. */
        default void resending(String cause) {}

        /** Whether a redirect is to be followed, and not taken as the answer. */
        default boolean follows(HttpResponse redirect) {
            return true;
        }

        default boolean hasSecretBody() {
            return false;
        }
    }

    public HttpRequester(HttpConnector connector, Requests requests) {
        this.connector = connector;
        this.requests = requests;
    }

    /** Connects ahead of the first request. */
    public CompletableFuture<Void> open(Endpoint to) {
        CompletableFuture<Void> opened = new CompletableFuture<>();
        home(to).open().addListener(connected -> {
            if (connected.isSuccess()) {
                opened.complete(null);
            } else {
                opened.completeExceptionally(connected.cause());
            }
        });
        return opened;
    }

    public boolean isFree() {
        return waiting == null && !closed;
    }

    /** Only when free. The request's content must be unpooled, since it is kept for another try and never released. */
    public void send(Endpoint to, FullHttpRequest request, Reply reply) {
        waiting = reply;
        hop = new Hop(to, request, 0);
        home(to).send(request, this);
    }

    /** The kept connection to that endpoint, if there is one and no request is under way. */
    public @Nullable Channel idleChannel(Endpoint to) {
        return isFree() && home != null && !to.http2 && to.origin.equals(homeOrigin) ? home.idleChannel() : null;
    }

    /** As {@link #send}, for a request that has been written straight to its idle channel. */
    public void adopt(Endpoint to, FullHttpRequest request, Reply reply) {
        waiting = reply;
        hop = new Hop(to, request, 0);
        home(to).adopt(request, this);
    }

    private HttpConnection home(Endpoint to) {
        if (home == null || !to.origin.equals(homeOrigin)) {
            close(home);
            home = new HttpConnection(connector, to);
            homeOrigin = to.origin;
        }
        return home;
    }

    @Override
    public void answered(FullHttpResponse response) {
        Hop asked = requireNonNull(hop);
        Reply reply = requireNonNull(waiting);
        requests.takeCookies(asked.to(), response.headers());
        if (!Redirects.isRedirect(response) || !reply.follows(response)) {
            settle().answered(response);
            return;
        }
        Hop next;
        try {
            next = Redirects.follow(requests, asked, response, reply.hasSecretBody());
        } catch (LabException refused) {
            failed(refused);
            return;
        }
        hop = next;
        connectionTo(next.to()).send(next.request(), this);
    }

    private HttpConnection connectionTo(Endpoint to) {
        if (to.origin.equals(homeOrigin)) {
            return home(to);
        }
        if (away == null || !to.origin.equals(awayOrigin)) {
            close(away);
            away = new HttpConnection(connector, to);
            awayOrigin = to.origin;
        }
        return away;
    }

    @Override
    public void failed(Throwable cause) {
        if (cause instanceof InputLimitException) {
            settle().failedForGood(requests.errors().describe(cause));
        } else {
            settle().failed(requests.errors().describe(cause));
        }
    }

    @Override
    public void resending(Throwable cause) {
        requireNonNull(waiting).resending(requests.errors().describe(cause));
    }

    private Reply settle() {
        Reply reply = requireNonNull(waiting);
        waiting = null;
        hop = null;
        return reply;
    }

    /** The client leaves. */
    public void close() {
        abandon();
        connector.close();
    }

    /** Ends these requests, but not an HTTP/2 connection that the client's others share. */
    public void abandon() {
        closed = true;
        close(home);
        close(away);
    }

    private static void close(@Nullable HttpConnection connection) {
        if (connection != null) {
            connection.close();
        }
    }
}
