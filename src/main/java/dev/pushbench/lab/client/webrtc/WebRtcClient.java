package dev.pushbench.lab.client.webrtc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.session.CursorTracker;
import dev.pushbench.lab.client.session.GapDetector;
import dev.pushbench.lab.client.session.Reconnector;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A data channel to a topic, which receives, sends, or both. Its HTTP connection lasts only until the answer. */
final class WebRtcClient implements Sender, DataChannel.Owner {
    private static final byte[] NOTICE = "{\"notice\":".getBytes(US_ASCII);

    private final DataChannel.Factory channels;
    private final HttpConnector connector;
    private final Requests requests;
    private final ErrorText errors;
    private final RouteEndpoint route;
    private final Reconnector reconnector;
    private final GapDetector gaps;
    private final CursorTracker cursor;
    private final MessageParts parts;
    private final @Nullable Inbox inbox;
    private final @Nullable Receipts receipts;
    private @Nullable DataChannel channel;
    private @Nullable HttpRequester signaling;

    WebRtcClient(ClientContext client, Protocol.Socket route, @Nullable Inbox inbox, @Nullable Receipts receipts) {

        this.channels = new DataChannel.Factory(client);
        this.connector = client.connector();
        this.requests = client.requests();
        this.errors = client.errors();
        this.parts = new MessageParts(connector.budget());
        this.inbox = inbox;
        this.receipts = receipts;
        this.route = client.route(route.route());
        this.reconnector = new Reconnector(client, this::dial, this::broke);
        this.gaps = GapDetector.of(client);
        this.cursor = new CursorTracker(requireNonNull(route.cursor()));
    }

    @Override
    public CompletableFuture<Void> open() {
        return reconnector.open();
    }

    private void dial() {
        Endpoint endpoint = route.get();
        DataChannel fresh = channels.create(this);
        channel = fresh;
        fresh.offer(offer -> post(endpoint, fresh, offer));
    }

    private void post(Endpoint endpoint, DataChannel offerer, String offer) {
        FullHttpRequest request = requests.request(HttpMethod.POST, endpoint, Unpooled.copiedBuffer(offer, UTF_8));
        request.setUri(
                inbox == null
                        ? endpoint.pathAndQuery + "?receive=false"
                        : cursor.addTo(endpoint.pathAndQuery, request.headers()));
        request.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "application/sdp")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, request.content().readableBytes());
        signaling = new HttpRequester(connector, requests);
        signaling.send(endpoint, request, new HttpRequester.Reply() {
            @Override
            public void answered(FullHttpResponse response) {
                closeSignaling();
                if (response.status().equals(HttpResponseStatus.CREATED)) {
                    offerer.accept(response.content().toString(UTF_8));
                } else {
                    offerer.fail(errors.refusal(response.status(), response.content()));
                }
            }

            @Override
            public void failed(String cause) {
                offerer.fail(cause);
            }
        });
    }

    private void closeSignaling() {
        if (signaling != null) {
            signaling.close();
            signaling = null;
        }
    }

    @Override
    public void opened() {
        reconnector.established();
        drained();
    }

    @Override
    public void received(byte[] message) {
        if (message.length < NOTICE.length || !Arrays.equals(message, 0, NOTICE.length, NOTICE, 0, NOTICE.length)) {
            take(message);
            return;
        }
        JsonNode notice = JsonMapper.shared().readTree(message);
        switch (notice.path("notice").asString("")) {
            case "part" -> takePart(notice);
            case "closed" ->
                requireNonNull(channel)
                        .fail("the server closed the data channel with code "
                                + notice.path("code").asInt(0) + " ("
                                + errors.quote(notice.path("reason").asString("")) + ")");
            default -> take(message);
        }
    }

    private void takePart(JsonNode part) {
        try {
            byte[] whole = parts.add(part);
            if (whole != null) {
                take(whole);
            }
        } catch (InputLimitException tooLarge) {
            reconnector.lostForGood(errors.describe(tooLarge));
            close();
        }
    }

    private void take(byte[] json) {
        if (inbox != null) {
            int messages = inbox.receive(json, 0, json.length);
            cursor.readFrame(json, 0, json.length, messages);
            if (messages == 0) {
                gaps.announce(json, 0, json.length, inbox);
            }
        }
    }

    @Override
    public void drained() {
        if (receipts != null) {
            receipts.senderReady();
        }
    }

    @Override
    public void lost(String cause) {
        closeSignaling();
        parts.release();
        reconnector.lost(cause);
    }

    private void broke(String cause) {
        if (inbox != null) {
            inbox.broke(cause);
        }
        if (receipts != null) {
            receipts.senderBroke(cause);
        }
    }

    @Override
    public boolean isReady() {
        return reconnector.isUp() && requireNonNull(channel).isWritable();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        requireNonNull(channel).send(payload);
        requireNonNull(receipts).carried(ticket);
    }

    @Override
    public void flush() {
        // Each message leaves as it is sent.
    }

    @Override
    public void close() {
        reconnector.end();
        parts.release();
        closeSignaling();
        if (channel != null) {
            channel.close();
        }
    }
}
