package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.targetfile.FramingRegistry;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** The framings of one client, over all its connections. */
@API(status = INTERNAL)
public final class ClientFramings {

    private final List<Framing> framings = new ArrayList<>();
    private final List<Framing.Codecs> codecs = new ArrayList<>();
    private final Protocol.@Nullable FramedPublish publish;
    private final Acknowledgements acknowledgements;

    /** A client that sends nothing has no outlet and no receipts. */
    public ClientFramings(
            ClientContext client,
            Protocol.Socket socket,
            Protocol.@Nullable SocketOutlet outlet,
            @Nullable Receipts receipts) {
        publish = outlet == null ? null : outlet.framed();
        acknowledgements = new Acknowledgements(receipts);
        for (Protocol.Layer layer : socket.framings()) {
            Framing framing = named(layer.name());
            boolean publishes = publish != null && publish.framing().equals(layer.name());
            framings.add(framing);
            codecs.add(
                    framing.forClient(new FramingClient(client, layer, publishes ? publish : null, acknowledgements)));
        }
    }

    private static Framing named(String name) {
        return (Framing) FramingRegistry.named(name);
    }

    /** Whether one connection can carry several topics: the file says so, or only the top framing's subscription names the topic. */
    public static boolean subscribeToSeveral(Protocol.Socket socket) {
        if (socket.severalTopics()) {
            return true;
        }
        if (socket.framings().isEmpty() || socket.cursor() != null || socket.usesOutsideOpening(Variables.TOPIC)) {
            return false;
        }
        Protocol.Layer top = socket.framings().get(socket.framings().size() - 1);
        return named(top.name()).subscribesToSeveral(top, socket);
    }

    /** Any framing may know what is wrong, also one that the file has left out. */
    public static Optional<String> hint(int status, Protocol.Socket socket) {
        return FramingRegistry.names().stream()
                .flatMap(name -> named(name).hint(status, socket).stream())
                .findFirst();
    }

    /** The path and query that a new connection asks for, given the route's. */
    public String path(String pathAndQuery) {
        String path = pathAndQuery;
        for (Framing framing : framings) {
            path = framing.path(path);
        }
        return path;
    }

    /** The names of the framings that long polling can carry. */
    public static List<String> thatPoll() {
        return FramingRegistry.names().stream()
                .filter(name -> named(name).newPolling().isPresent())
                .toList();
    }

    /** Only if the framing next to the wire is one of those. */
    public Polling newPolling() {
        return framings.get(0).newPolling().orElseThrow();
    }

    /** Whether a session on a socket opens by polling. */
    public boolean upgrade() {
        return !codecs.isEmpty() && codecs.get(0).upgrades();
    }

    /** Whether the transport must send its frames as bytes, and not as text. */
    public boolean areBinary() {
        return !framings.isEmpty() && framings.get(0).isBinary();
    }

    /** The codecs of a new connection. */
    public FramingStack connect(FramingContext context) {
        return new FramingStack(codecs, context, this);
    }

    /** Whether a codec reports the fate of each publish. Otherwise the transport says that it was carried. */
    public boolean acknowledge() {
        return publish != null && publish.acknowledged();
    }

    public boolean haveRoom() {
        return acknowledgements.hasRoom();
    }

    ByteBuf publish(FrameCodec top, ByteBuf body, int ticket) {
        return publish == null
                ? top.encode(body)
                : top.publish(body, publish.acknowledged() ? acknowledgements.expect(ticket) : 0);
    }

    /** The connection has ended unasked, so no answer will come to what was published on it. */
    public void broke(String cause) {
        acknowledgements.broke(cause);
    }
}
