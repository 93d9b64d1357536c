package dev.pushbench.lab.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.client.framing.ClientFramings;
import dev.pushbench.lab.client.framing.FrameChannel;
import dev.pushbench.lab.client.framing.FrameListener;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.FramingStack;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.client.session.CursorTracker;
import dev.pushbench.lab.client.session.GapDetector;
import dev.pushbench.lab.client.session.Reconnector;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A client that receives frames, sends them, or both. Each of its sessions has a wire, framings and a script. */
@API(status = INTERNAL)
public final class FramedClient implements Sender {
    private final EventLoop loop;
    private final InputBudget budget;
    private final @Nullable NetworkLink link;
    private final ErrorText errors;
    private final Protocol.Socket socket;
    private final Login login;
    private final List<Variables> moreTopics;
    private final Reconnector reconnector;
    private final GapDetector gaps;
    private final ClientFramings layers;
    private final Wire.Factory wires;
    private final @Nullable CursorTracker cursor;
    private final @Nullable Inbox inbox;
    private final @Nullable Outbox outbox;
    private @Nullable Session session;

    /** Makes the wires of a client that has these framings. */
    public interface Carrier {
        Wire.Factory wires(ClientContext client, Protocol.Socket socket, ClientFramings framings);
    }

    private FramedClient(
            Carrier carrier,
            ClientContext client,
            Protocol.Socket socket,
            @Nullable Inbox inbox,
            @Nullable Outbox outbox) {
        this.loop = client.loop();
        this.budget = client.connector().budget();
        this.link = client.connector().sockets().link();
        this.errors = client.errors();
        this.socket = socket;
        this.login = client.login();
        this.moreTopics = client.moreTopics().isEmpty() ? List.of() : client.variablesOfMoreTopics();
        this.inbox = inbox;
        this.outbox = outbox;
        this.reconnector = new Reconnector(client, this::dial, this::broke);
        this.layers = outbox == null
                ? new ClientFramings(client, socket, null, null)
                : new ClientFramings(client, socket, outbox.outlet, outbox.receipts);
        this.wires = carrier.wires(client, socket, layers);
        this.gaps = GapDetector.of(client);
        this.cursor = socket.cursor() == null ? null : new CursorTracker(socket.cursor());
    }

    public static FramedClient subscriber(Carrier carrier, ClientContext client, Protocol.Socket socket, Inbox inbox) {
        return new FramedClient(carrier, client, socket, inbox, null);
    }

    /** With an inbox it also receives. */
    public static Sender sender(
            Carrier carrier,
            ClientContext client,
            Protocol.Socket socket,
            Protocol.SocketOutlet outlet,
            @Nullable Inbox inbox,
            Receipts receipts) {
        return new FramedClient(carrier, client, socket, inbox, new Outbox(client, outlet, receipts));
    }

    @Override
    public CompletableFuture<Void> open() {
        return reconnector.open();
    }

    private void dial() {
        newSession().dial();
    }

    /** Its wire is not yet dialed. */
    public Wire newSession() {
        session = new Session();
        return session.wire;
    }

    private void broke(String cause) {
        if (inbox != null) {
            inbox.broke(cause);
        }
        if (outbox != null) {
            layers.broke(cause);
            outbox.broke(cause);
        }
    }

    @Override
    public boolean isReady() {
        return reconnector.isUp()
                && requireNonNull(session).wire.isWritable()
                && layers.haveRoom()
                && requireNonNull(outbox).hasRoom();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        ByteBuf body = requireNonNull(outbox).envelop(payload, ticket);
        if (body != null) {
            ByteBuf frame = requireNonNull(session).framings.publish(body, ticket);
            session.wire.write(frame, outbox.binary || isBinary(), outbox.expect(ticket, layers.acknowledge()));
        }
    }

    private boolean isBinary() {
        return socket.binary() || layers.areBinary();
    }

    @Override
    public void flush() {
        if (reconnector.isUp()) {
            requireNonNull(session).wire.flush();
        }
    }

    @Override
    public void close() {
        if (reconnector.hasEnded()) {
            return;
        }
        boolean wasUp = reconnector.isUp();
        reconnector.end();
        if (session != null) {
            if (wasUp) {
                session.framings.leave();
                session.wire.leave();
            } else {
                session.wire.abandon();
            }
            session.conclude();
        }
        wires.close();
    }

    private final class Session implements Wire.Listener, FrameChannel, FrameListener {
        /** Copies of the client's, which each read would otherwise fetch from memory first. */
        private final @Nullable Inbox inbox = FramedClient.this.inbox;

        private final @Nullable Outbox outbox = FramedClient.this.outbox;
        private final @Nullable CursorTracker cursor = FramedClient.this.cursor;

        private final List<Future<?>> timers = new ArrayList<>(0);
        private final FramingStack framings = layers.connect(new FramingContext(budget, this, this, this::greet));
        private final Wire wire = wires.newWire(this);
        private @Nullable SessionScript script;
        private boolean over;

        /** Kept here, since asking the script for each message would fetch it from memory. */
        private boolean scriptHearsAll;

        @Override
        public String path(String pathAndQuery, HttpHeaders headers) {
            return layers.path(cursor == null ? pathAndQuery : cursor.addTo(pathAndQuery, headers));
        }

        @Override
        public void opened() {
            framings.start();
        }

        @Override
        public MessageListener inbound() {
            MessageListener decoder = framings.inbound();
            // A codec that has been released must take no more from the budget.
            return socket.framings().isEmpty()
                    ? decoder
                    : (bytes, from, to) -> {
                        if (!over) {
                            decoder.message(bytes, from, to);
                        }
                    };
        }

        @Override
        public String awaited() {
            return script == null ? framings.awaited() : script.awaited();
        }

        private void greet() {
            if (over) {
                return;
            }
            script = new SessionScript(errors, socket, login, moreTopics, framings.top());
            script.start();
            scriptHearsAll = script.hearsAll();
            if (!script.isOpening()) {
                wire.establish();
            }
        }

        @Override
        public void established() {
            reconnector.established();
            if (outbox != null) {
                outbox.receipts.senderReady();
            }
        }

        @Override
        public void writable() {
            if (outbox != null && isReady()) {
                // Writability changes in the middle of a flush, where a second flush would be ignored.
                loop.execute(outbox.receipts::senderReady);
            }
        }

        @Override
        public void lost(String cause) {
            if (conclude()) {
                reconnector.lost(cause);
            }
        }

        @Override
        public void lostForGood(String cause) {
            if (conclude()) {
                reconnector.lostForGood(cause);
            }
        }

        /** Returns whether the session was still going. */
        private boolean conclude() {
            if (over) {
                return false;
            }
            over = true;
            timers.forEach(timer -> timer.cancel(false));
            // A codec may be in the middle of a frame.
            loop.execute(framings::release);
            return true;
        }

        @Override
        public void send(ByteBuf frame) {
            wire.write(frame, isBinary(), null);
            wire.flush();
        }

        @Override
        public void sendBinary(ByteBuf frame) {
            wire.write(frame, true, null);
            wire.flush();
        }

        @Override
        public void every(Duration interval, Runnable task) {
            if (!over) {
                long nanos = interval.toNanos();
                timers.add(loop.scheduleWithFixedDelay(task, nanos, nanos, TimeUnit.NANOSECONDS));
            }
        }

        @Override
        public boolean wasSilent() {
            return wire.wasSilent() && (link == null || !link.isStalled());
        }

        @Override
        public boolean isOver() {
            return over;
        }

        @Override
        public void fail(String cause) {
            if (!over) {
                wire.abandon();
                lost(cause);
            }
        }

        @Override
        public void message(byte[] bytes, int from, int to, int bodyFrom, int bodyTo) {
            if (!over) {
                match(bytes, from, to, inbox == null ? 0 : inbox.receive(bytes, bodyFrom, bodyTo));
            }
        }

        @Override
        public boolean messages(ParsedChunk chunk) {
            if (over || inbox == null || hearsAll() || !inbox.receiveAll(chunk)) {
                return false;
            }
            if (cursor != null) {
                cursor.readFrames(chunk);
            }
            return true;
        }

        @Override
        public int prefetch() {
            return (inbox == null ? 0 : inbox.prefetch()) + (cursor == null ? 0 : cursor.prefetch());
        }

        @Override
        public void control(byte[] bytes, int from, int to) {
            if (!over) {
                match(bytes, from, to, 0);
            }
        }

        @Override
        public void gap(long missed) {
            if (!over && inbox != null) {
                inbox.gap(missed);
            }
        }

        /** Holds the file's patterns against a frame that held so many messages. */
        private void match(byte[] bytes, int from, int to, int messages) {
            if (cursor != null) {
                cursor.readFrame(bytes, from, to, messages);
            }
            if (messages == 0 && inbox != null) {
                gaps.announce(bytes, from, to, inbox);
            }
            if ((messages == 0 && socket.error() != null) || hearsAll()) {
                converse(new String(bytes, from, to - from, UTF_8));
            }
        }

        private boolean hearsAll() {
            return scriptHearsAll || (outbox != null && outbox.awaitsAnswers());
        }

        private void converse(String text) {
            if (socket.error() != null && socket.error().matcher(text).find()) {
                fail("the server sent " + errors.quote(text) + awaited());
                return;
            }
            if (outbox != null) {
                outbox.hear(text);
            }
            if (script != null) {
                boolean wasOpening = script.isOpening();
                script.hear(text);
                scriptHearsAll = script.hearsAll();
                if (wasOpening && !script.isOpening() && !over) {
                    wire.establish();
                }
            }
        }
    }
}
