package dev.pushbench.lab.client.framing.socketio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.JsonPath;
import dev.pushbench.lab.client.framing.Acknowledgements;
import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.FrameListener;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.socketio.SocketIoFraming.Emit;
import dev.pushbench.lab.client.framing.socketio.SocketIoFraming.Namespace;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One Engine.IO session, with one namespace in it. The id of each acknowledgement is that of its publish. */
final class SocketIoCodec implements FrameCodec {
    /** No publish has it, nor the ids of the further subscriptions, which follow those of publishes. */
    private static final int SUBSCRIBE_ID = 0;

    /** The server's silence is counted in turns, so that a pause of the generator is not taken for it. */
    private static final int SILENT_TURNS = 3;

    private final FramingClient client;
    private final FramingContext context;
    private final Recovery recovery;
    private final Namespace settings;
    private final @Nullable Pattern failure;
    private Stage stage = Stage.HANDSHAKE;
    private String namespace = Packet.MAIN_NAMESPACE;

    /** The namespace as it stands in a packet. */
    private String prefix = "";

    /** Empty if every event is a message. */
    private List<String> wantedEvents = List.of();

    private int subscriptionsDue;
    private int silentTurns;
    private int attachmentsDue;
    private boolean attachmentsWanted;

    private enum Stage {
        HANDSHAKE,
        CONNECTING,
        SUBSCRIBING,
        OPEN
    }

    SocketIoCodec(FramingClient client, FramingContext context, Recovery recovery) {
        this.client = client;
        this.context = context;
        this.recovery = recovery;
        this.settings = client.settings(Namespace.class);
        this.failure = client.publishing(Emit.class).map(Emit::failure).orElse(null);
    }

    @Override
    public void start() {
        // The server speaks first.
    }

    @Override
    public Optional<String> awaited() {
        return switch (stage) {
            case HANDSHAKE -> Optional.of("the Engine.IO handshake");
            case CONNECTING -> Optional.of("the namespace " + client.errors().quote(namespace) + " to accept it");
            case SUBSCRIBING -> Optional.of("the acknowledgement of 'subscribe'");
            case OPEN -> Optional.empty();
        };
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        if (stage == Stage.HANDSHAKE) {
            connect(Handshake.parse(bytes, from, to));
            return;
        }
        // A poll may end with a "noop" between an event and its attachments.
        if (attachmentsDue > 0 && !(to - from == 1 && bytes[from] == '6')) {
            attachmentsDue--;
            if (attachmentsWanted) {
                context.above().message(bytes, from, to);
            }
            return;
        }
        switch (from == to ? ' ' : (char) bytes[from]) {
            case '1' -> throw new LabException("the server closed the Engine.IO session");
            case '2' -> send("3");
            case '3', '6' -> {}
            case '4' ->
                read(Packet.parse(bytes, from + 1, to).orElseThrow(() -> foreign(bytes, from, to)), bytes, from, to);
            default -> throw foreign(bytes, from, to);
        }
    }

    private LabException foreign(byte[] bytes, int from, int to) {
        return new LabException("the server sent a frame that is not Socket.IO: " + quote(bytes, from, to));
    }

    private void connect(Handshake handshake) {
        stage = Stage.CONNECTING;
        namespace = settings.name().render(client.variables());
        prefix = namespace.equals(Packet.MAIN_NAMESPACE) ? "" : namespace + ",";
        // The answer to an echo may be another event than those of a subscription.
        wantedEvents = forEachTopic(settings.event());
        Duration limit = handshake.longestSilence();
        context.below().every(limit.dividedBy(SILENT_TURNS), () -> listen(limit));
        Template auth = settings.auth();
        send("40" + prefix + recovery.addTo(auth == null ? "" : auth.render(client.variables())));
    }

    private void listen(Duration limit) {
        silentTurns = context.below().wasSilent() ? silentTurns + 1 : 0;
        if (silentTurns == SILENT_TURNS) {
            context.below()
                    .fail("the server sent nothing for " + limit.toMillis()
                            + " ms, within which it had promised a ping");
        }
    }

    private void read(Packet packet, byte[] bytes, int from, int to) {
        attachmentsDue = packet.attachments();
        attachmentsWanted = false;
        if (!packet.namespace().equals(namespace)) {
            context.above().control(bytes, from, to);
            return;
        }
        int data = packet.dataFrom();
        switch (packet.type()) {
            case EVENT -> event(packet, arguments(packet, bytes, from, to), bytes, from, to);
            case ACK -> acknowledgement(packet, arguments(packet, bytes, from, to), bytes, from, to);
            case CONNECT -> connected(JsonPath.find(bytes, data, to - data, List.of("pid")));
            case DISCONNECT -> throw new LabException("the server disconnected the client from its namespace");
            case CONNECT_ERROR -> {
                String reason = JsonPath.find(bytes, data, to - data, List.of("message"));
                throw new LabException("the namespace " + client.errors().quote(namespace) + " refused the client: "
                        + (reason == null
                                ? quote(bytes, data, to)
                                : client.errors().quote(reason)));
            }
        }
    }

    private Arguments arguments(Packet packet, byte[] bytes, int from, int to) {
        return Arguments.in(bytes, packet.dataFrom(), to).orElseThrow(() -> foreign(bytes, from, to));
    }

    private void connected(@Nullable String privateId) {
        if (stage != Stage.CONNECTING) {
            return;
        }
        stage = Stage.SUBSCRIBING;
        if (recovery.connected(privateId) && client.subscribes()) {
            context.above().gap(FrameListener.UNCOUNTED);
        }
        List<String> subscriptions = forEachTopic(settings.subscribe());
        subscriptionsDue = settings.acknowledged() ? subscriptions.size() : 0;
        for (int i = 0; i < subscriptions.size(); i++) {
            int id = i == 0 ? SUBSCRIBE_ID : Acknowledgements.LAST_ID + i;
            send("42" + prefix + (settings.acknowledged() ? id : "") + subscriptions.get(i));
        }
        if (subscriptionsDue == 0) {
            open();
        }
    }

    /** Once only if it does not name the topic, and not at all for a client that only sends. */
    private List<String> forEachTopic(@Nullable Template text) {
        return text == null || !client.subscribes()
                ? List.of()
                : client.allTopics().stream()
                        .limit(text.uses(Variables.TOPIC) ? Long.MAX_VALUE : 1)
                        .map(text::render)
                        .toList();
    }

    private void open() {
        stage = Stage.OPEN;
        context.opened().run();
    }

    /** What a client has missed comes before the namespace accepts it, so events count at any stage. */
    private void event(Packet packet, Arguments event, byte[] bytes, int from, int to) {
        Arguments body = event.rest(bytes);
        recovery.saw(body, bytes);
        pass(
                wantedEvents.isEmpty() || wantedEvents.stream().anyMatch(Predicate.isEqual(event.name(bytes))),
                body,
                bytes,
                from,
                to);
        if (packet.id() >= 0) {
            send("43" + prefix + packet.id() + "[]");
        }
    }

    private void acknowledgement(Packet packet, Arguments answer, byte[] bytes, int from, int to) {
        // It may be an echo, but a subscriber would take it for a second copy of its own message.
        pass(!client.subscribes(), answer, bytes, from, to);
        if ((packet.id() == SUBSCRIBE_ID || packet.id() > Acknowledgements.LAST_ID) && stage == Stage.SUBSCRIBING) {
            if (--subscriptionsDue == 0) {
                open();
            }
        } else if (packet.id() > 0 && packet.id() <= Acknowledgements.LAST_ID) {
            int id = (int) packet.id();
            String text = failure == null ? "" : new String(bytes, answer.from(), answer.to() - answer.from(), UTF_8);
            if (failure != null && failure.matcher(text).find()) {
                client.acknowledgements()
                        .refused(id, "the server answered " + client.errors().quote(text));
            } else {
                client.acknowledgements().accepted(id);
            }
        }
    }

    private void pass(boolean isMessage, Arguments body, byte[] bytes, int from, int to) {
        attachmentsWanted = isMessage;
        if (isMessage) {
            context.above().message(bytes, from, to, body.from(), body.to());
        } else {
            context.above().control(bytes, from, to);
        }
    }

    @Override
    public ByteBuf publish(ByteBuf event, int id) {
        return Unpooled.wrappedBuffer(
                Unpooled.wrappedBuffer(("42" + prefix + (id == 0 ? "" : id)).getBytes(UTF_8)), event);
    }

    @Override
    public void leave() {
        send("41" + prefix);
    }

    private String quote(byte[] bytes, int from, int to) {
        return client.errors().quote(new String(bytes, from, to - from, UTF_8));
    }

    private void send(String packet) {
        context.below().send(Unpooled.copiedBuffer(packet, UTF_8));
    }
}
