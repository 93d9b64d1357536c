package dev.pushbench.lab.client.framing.sockjs;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.apiguardian.api.API;

/** The frames of a SockJS session, each of which holds a list of messages. */
@API(status = INTERNAL)
public final class SockJsFraming implements Framing {
    @Override
    public String name() {
        return "sockjs";
    }

    @Override
    public Codecs forClient(FramingClient client) {
        return context -> new SockJsCodec(context.above(), context.opened());
    }

    /** The WebSocket of a new session at an endpoint. */
    @Override
    public String path(String pathAndQuery) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String session =
                "/" + (100 + random.nextInt(900)) + "/" + HexFormat.of().toHexDigits(random.nextLong());
        return pathAndQuery.replaceFirst("/?(?=\\?|$)", session + "/websocket");
    }
}
