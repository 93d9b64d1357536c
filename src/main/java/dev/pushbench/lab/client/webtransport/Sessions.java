package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.http.Cookies;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.Endpoints;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.http.SocketDialer;
import dev.pushbench.lab.client.wire.Wire;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the sessions of one client have in common. */
final class Sessions implements Wire.Factory {
    final SocketDialer sockets;
    final InputBudget budget;
    final ErrorText errors;
    final Layout layout;
    final Trust trust;
    final @Nullable ResumePoint resumePoint;
    final @Nullable Transcript transcript;

    private final Endpoints endpoints;
    private final RouteEndpoint route;
    private final @Nullable String certificateHash;
    private final @Nullable Discovery discovery;

    Sessions(
            ClientContext client,
            SessionRoute settings,
            Protocol.Socket socket,
            Layout layout,
            @Nullable ResumePoint resumePoint) {
        this.sockets = client.connector().sockets();
        this.budget = client.connector().budget();
        this.errors = client.errors();
        this.layout = layout;
        this.resumePoint = resumePoint;
        this.transcript = client.transcript();
        this.endpoints = client.requests().endpoints();
        this.route = endpoints.overHttp1(socket.route(), client.variables());
        this.trust = client.site().shared(Trust.class, Trust::new);
        this.certificateHash = settings.certificateHash();
        this.discovery = settings.discovery() == null ? null : new Discovery(client, settings.discovery());
    }

    @Override
    public Wire newWire(Wire.Listener listener) {
        Endpoint endpoint = route.get();
        HttpHeaders headers = new DefaultHttpHeaders();
        // A browser sends no cookies with WebTransport.
        new Requests(endpoints, new Cookies(), errors).addHeaders(endpoint, true, headers);
        String path = listener.path(endpoint.pathAndQuery, headers);
        HttpRequest request = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1,
                HttpMethod.CONNECT,
                resumePoint == null ? path : resumePoint.resume(path, headers),
                headers);
        return new SessionWire(this, URI.create(endpoint.origin), request, listener);
    }

    /** It completes on any client's loop. */
    CompletableFuture<Listing> listing() {
        return discovery == null
                ? CompletableFuture.completedFuture(new Listing(null, certificateHash))
                : discovery.listing();
    }

    /** A client did not get as far as HTTP/3 with the last listing. */
    void distrustListing() {
        if (discovery != null) {
            discovery.forget();
        }
    }
}
