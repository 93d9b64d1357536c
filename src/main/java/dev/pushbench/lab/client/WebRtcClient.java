package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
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
final class WebRtcClient implements Sender, ChannelEnd.Owner {
    private static final byte[] NOTICE = "{\"notice\":".getBytes(US_ASCII);

    private final Dialer dialer;
    private final Endpoint endpoint;
    private final Lifeline lifeline;
    private final Gaps gaps;
    private final Bookmark bookmark;
    private final MessageParts parts;
    private final @Nullable Inbox inbox;
    private final @Nullable Receipts receipts;
    private @Nullable ChannelEnd channel;
    private @Nullable HttpLine line;

    WebRtcClient(Dialer dialer, Variables variables, @Nullable Inbox inbox, @Nullable Receipts receipts) {
        Protocol.Socket route = requireNonNull(dialer.site().protocol().webRtc());
        this.dialer = dialer;
        this.parts = new MessageParts(dialer.site().budget);
        this.inbox = inbox;
        this.receipts = receipts;
        this.endpoint = dialer.site().endpoint(route.route(), variables);
        this.lifeline = new Lifeline(dialer, this::dial, this::broke);
        this.gaps = new Gaps(dialer.site().protocol().gap());
        this.bookmark = new Bookmark(requireNonNull(route.cursor()));
    }

    @Override
    public CompletableFuture<Void> open() {
        return lifeline.open();
    }

    private void dial() {
        ChannelEnd fresh = new ChannelEnd(dialer, this);
        channel = fresh;
        fresh.offer(offer -> post(fresh, offer));
    }

    private void post(ChannelEnd offerer, String offer) {
        FullHttpRequest request = dialer.request(HttpMethod.POST, endpoint, Unpooled.copiedBuffer(offer, UTF_8));
        request.setUri(
                inbox == null
                        ? endpoint.pathAndQuery + "?receive=false"
                        : bookmark.addTo(endpoint.pathAndQuery, request.headers()));
        request.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "application/sdp")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, request.content().readableBytes());
        line = new HttpLine(dialer, endpoint);
        line.send(request, new HttpLine.Reply() {
            @Override
            public void answered(FullHttpResponse response) {
                hangUp();
                if (response.status().equals(HttpResponseStatus.CREATED)) {
                    offerer.accept(response.content().toString(UTF_8));
                } else {
                    offerer.fail(dialer.refusal(response.status(), response.content()));
                }
            }

            @Override
            public void failed(String cause) {
                offerer.fail(cause);
            }
        });
    }

    private void hangUp() {
        if (line != null) {
            line.close();
            line = null;
        }
    }

    @Override
    public void opened() {
        lifeline.established();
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
                                + dialer.quote(notice.path("reason").asString("")) + ")");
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
            lifeline.lostForGood(dialer.describe(tooLarge));
            close();
        }
    }

    private void take(byte[] json) {
        if (inbox != null) {
            int messages = inbox.receive(json, 0, json.length);
            bookmark.readFrame(json, 0, json.length, messages);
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
        hangUp();
        parts.release();
        lifeline.lost(cause);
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
        return lifeline.isUp() && requireNonNull(channel).isWritable();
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
        lifeline.end();
        parts.release();
        hangUp();
        if (channel != null) {
            channel.close();
        }
    }
}
