package dev.pushbench.lab.client.webtransport;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HandshakeLog;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.http.SocketDialer;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Asks a server for its {@link Listing}, once for all the clients of a site. The request is no part of any client's traffic,
 * since a page would have it from its own server.
 */
final class Discovery {
    private final EventLoop loop;
    private final Duration patience;
    private final InputBudget budget;
    private final Requests requests;
    private final RouteEndpoint route;
    private final Map<String, CompletableFuture<Listing>> known;
    private Map<String, CompletableFuture<Listing>> used = Map.of();

    /** By the address that was asked. */
    private record Listings(Map<String, CompletableFuture<Listing>> byAddress) {}

    Discovery(ClientContext client, Protocol.Route route) {
        this.loop = client.loop();
        this.patience = client.options().patience();
        this.budget = client.connector().budget();
        this.requests = client.requests();
        this.route = requests.endpoints().overHttp1(route, client.variables());
        this.known = client.site()
                .shared(Listings.class, target -> new Listings(new ConcurrentHashMap<>()))
                .byAddress();
    }

    /** It completes on any client's loop. */
    CompletableFuture<Listing> listing() {
        Endpoint to = route.get();
        CompletableFuture<Listing> own = new CompletableFuture<>();
        String address = to.origin + to.pathAndQuery;
        CompletableFuture<Listing> earlier = known.putIfAbsent(address, own);
        if (earlier == null) {
            ask(to, own);
        }
        CompletableFuture<Listing> listing = requireNonNullElse(earlier, own);
        used = Map.of(address, listing);
        return listing;
    }

    /** A server that has started again has a new certificate, and perhaps a new port. */
    void forget() {
        used.forEach(known::remove);
    }

    private void ask(Endpoint to, CompletableFuture<Listing> answer) {
        SocketDialer sockets = new SocketDialer(loop, new Traffic(), null, new HandshakeLog(), patience, null);
        HttpRequester requester = new HttpRequester(new HttpConnector(sockets, budget, null, false), requests);
        HttpRequester.Reply reply = new HttpRequester.Reply() {
            @Override
            public void answered(FullHttpResponse response) {
                if (response.status().code() != 200) {
                    failed(requests.errors().refusal(response.status(), response.content()));
                    return;
                }
                try {
                    answer.complete(Listing.parse(ByteBufUtil.getBytes(response.content())));
                } catch (LabException unfit) {
                    failed(requests.errors().describe(unfit));
                }
            }

            @Override
            public void failed(String cause) {
                answer.completeExceptionally(
                        new LabException("asking for WebTransport's port and certificate: " + cause));
            }
        };
        Future<?> deadline = loop.schedule(
                () -> reply.failed("no answer within " + patience.toSeconds() + " s"),
                patience.toNanos(),
                TimeUnit.NANOSECONDS);
        answer.whenComplete((listing, failure) -> {
            deadline.cancel(false);
            requester.close();
        });
        try {
            requester.send(to, requests.request(HttpMethod.GET, to, Unpooled.EMPTY_BUFFER), reply);
        } catch (IllegalArgumentException unfitHeader) {
            reply.failed(ErrorText.UNFIT_HEADER);
        }
    }
}
