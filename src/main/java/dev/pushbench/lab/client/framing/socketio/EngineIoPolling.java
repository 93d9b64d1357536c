package dev.pushbench.lab.client.framing.socketio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.framing.Polling;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One session of Engine.IO's polling transport. */
final class EngineIoPolling implements Polling {
    private static final char SEPARATOR = 0x1E;

    /** The client sets these itself, also if the file's url was copied from a browser. */
    private static final Pattern OWN_PARAMETER = Pattern.compile("(EIO|transport|sid|t)=.*|");

    private @Nullable Handshake handshake;

    /** Like Socket.IO's own client, it ends the path with a slash, without which a server does not know it. */
    static String path(String pathAndQuery, String transport) {
        String[] parts = (pathAndQuery + (pathAndQuery.contains("?") ? "" : "?")).split("\\?", 2);
        StringBuilder path = new StringBuilder(parts[0]).append(parts[0].endsWith("/") ? "?" : "/?");
        for (String parameter : parts[1].split("&", -1)) {
            if (!OWN_PARAMETER.matcher(parameter).matches()) {
                path.append(parameter).append('&');
            }
        }
        return path.append("EIO=4&transport=").append(transport).toString();
    }

    /** Each request has an address of its own, so that no cache answers it. */
    @Override
    public String path(String pathAndQuery) {
        String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        return path(pathAndQuery, "polling") + "&t=" + unique + session();
    }

    private String session() {
        return handshake == null ? "" : "&sid=" + URLEncoder.encode(handshake.sessionId(), UTF_8);
    }

    @Override
    public void unpack(byte[] bytes, int from, int to, MessageListener frames) {
        int start = from;
        do {
            int end = start;
            while (end < to && bytes[end] != SEPARATOR) {
                end++;
            }
            if (handshake == null) {
                handshake = Handshake.parse(bytes, start, end);
            }
            if (start < end && bytes[start] == 'b') {
                byte[] attachment = attachment(bytes, start + 1, end);
                frames.message(attachment, 0, attachment.length);
            } else if (start < end) {
                frames.message(bytes, start, end);
            }
            start = end + 1;
        } while (start < to);
    }

    private static byte[] attachment(byte[] bytes, int from, int to) {
        try {
            return Base64.getDecoder().decode(Arrays.copyOfRange(bytes, from, to));
        } catch (IllegalArgumentException e) {
            throw new LabException("the server sent a binary packet that is not in Base64", e);
        }
    }

    @Override
    public byte separator() {
        return SEPARATOR;
    }

    @Override
    public int largestPost() {
        return requireNonNull(handshake).maxPayload();
    }

    @Override
    public ByteBuf goodbye() {
        return Unpooled.copiedBuffer("1", UTF_8);
    }

    @Override
    public Upgrade upgrade(String pathAndQuery) {
        if (!requireNonNull(handshake).offersWebSocket()) {
            throw new LabException("the server offers no upgrade from polling to a WebSocket");
        }
        return new Upgrade(path(pathAndQuery, "websocket") + session(), "2probe", "3probe", "5");
    }
}
