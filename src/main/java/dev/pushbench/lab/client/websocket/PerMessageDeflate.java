package dev.pushbench.lab.client.websocket;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.plan.Wiring.Compression;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.websocketx.extensions.WebSocketClientExtension;
import io.netty.handler.codec.http.websocketx.extensions.WebSocketExtensionData;
import io.netty.handler.codec.http.websocketx.extensions.WebSocketExtensionUtil;
import io.netty.handler.codec.http.websocketx.extensions.compression.PerMessageDeflateClientExtensionHandshaker;
import java.util.HashMap;
import java.util.Map;

/** Offers permessage-deflate, and goes on only if the server grants the kind that the run is labelled with. */
final class PerMessageDeflate {
    private static final String NAME = "permessage-deflate";
    private static final String NO_CONTEXT = "server_no_context_takeover";
    private static final int LEVEL = 6;
    private static final int WINDOW_BITS = 15;
    private static final PerMessageDeflateClientExtensionHandshaker TERMS =
            new PerMessageDeflateClientExtensionHandshaker(
                    LEVEL, false, WINDOW_BITS, true, false, InputBudget.LARGEST_MESSAGE);

    private PerMessageDeflate() {}

    static void offer(Compression wanted, HttpHeaders request) {
        request.set(
                HttpHeaderNames.SEC_WEBSOCKET_EXTENSIONS,
                wanted == Compression.STREAM ? NAME : NAME + "; " + NO_CONTEXT + "; client_no_context_takeover");
    }

    /** Puts the encoder in front of the handler, and returns what was agreed. */
    static String accept(Compression wanted, HttpHeaders response, ChannelHandlerContext handler) {
        WebSocketExtensionData answer = response.getAll(HttpHeaderNames.SEC_WEBSOCKET_EXTENSIONS).stream()
                .flatMap(header -> WebSocketExtensionUtil.extractExtensions(header).stream())
                .filter(extension -> extension.name().equals(NAME))
                .findFirst()
                .orElseThrow(
                        () -> new LabException(
                                "the server declined permessage-deflate; turn that on there (in pushbench, pushbench.compression), or leave compression out"));
        Map<String, String> parameters = new HashMap<>(answer.parameters());
        boolean alone = parameters.keySet().remove(NO_CONTEXT);
        if (alone != (wanted == Compression.MESSAGE)) {
            throw new LabException("the server grants only compression: " + (alone ? "message" : "stream"));
        }
        WebSocketClientExtension codec = TERMS.handshakeExtension(new WebSocketExtensionData(NAME, parameters));
        if (codec == null) {
            throw new LabException("the server answered permessage-deflate with terms that were not offered");
        }
        handler.pipeline().addBefore(handler.name(), null, codec.newExtensionEncoder());
        return NAME + (alone ? " without" : " with") + " context takeover";
    }
}
