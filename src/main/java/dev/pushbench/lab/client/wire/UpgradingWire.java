package dev.pushbench.lab.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.framing.Polling;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaders;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A session that opens by long polling, and moves to a socket while frames already flow. It counts as established only
 * once it has moved, so that a run of sockets never measures polling.
 */
@API(status = INTERNAL)
public final class UpgradingWire implements Wire {
    private final ErrorText errors;
    private final Endpoint endpoint;
    private final Polling polling;
    private final Factory sockets;
    private final Listener listener;
    private final MessageListener inbound;
    private final PollingWire polls;
    private Wire current;
    private @Nullable Wire socket;
    private boolean sessionIsOpen;
    private boolean over;

    private UpgradingWire(
            HttpConnector connector,
            Requests requests,
            Endpoint endpoint,
            Polling polling,
            Factory sockets,
            Listener listener) {
        this.errors = requests.errors();
        this.endpoint = endpoint;
        this.polling = polling;
        this.sockets = sockets;
        this.listener = listener;
        this.inbound = listener.inbound();
        this.polls = new PollingWire(connector, requests, endpoint, polling, new PollListener());
        this.current = polls;
    }

    /** The carrier's own wires, unless the framings ask for an upgrade to them. */
    public static FramedClient.Carrier ifAskedFor(FramedClient.Carrier carrier) {
        return (client, socket, framings) -> {
            Factory sockets = carrier.wires(client, socket, framings);
            if (!framings.upgrade()) {
                return sockets;
            }
            HttpConnector connector = client.connector();
            Requests requests = client.requests();
            RouteEndpoint route = requests.endpoints().overHttp1(socket.route(), client.variables());
            return listener ->
                    new UpgradingWire(connector, requests, route.get(), framings.newPolling(), sockets, listener);
        };
    }

    @Override
    public void dial() {
        polls.dial();
    }

    @Override
    public void establish() {
        sessionIsOpen = true;
        if (hasMoved()) {
            current.establish();
        }
    }

    private boolean hasMoved() {
        return !current.equals(polls);
    }

    @Override
    public boolean isWritable() {
        return current.isWritable();
    }

    @Override
    public void write(ByteBuf frame, boolean binary, @Nullable Receipt receipt) {
        current.write(frame, binary, receipt);
    }

    @Override
    public void flush() {
        current.flush();
    }

    @Override
    public boolean wasSilent() {
        return current.wasSilent();
    }

    @Override
    public void leave() {
        current.leave();
    }

    @Override
    public boolean abandon() {
        over = true;
        boolean wasPolling = polls.abandon();
        return (socket != null && socket.abandon()) || wasPolling;
    }

    /** The end of either wire is the end of both. */
    private abstract class Relay implements Listener {
        @Override
        public String awaited() {
            return sessionIsOpen && !hasMoved()
                    ? " while the client waited for the upgrade from polling"
                    : listener.awaited();
        }

        @Override
        public void writable() {
            listener.writable();
        }

        @Override
        public void established() {
            listener.established();
        }

        @Override
        public void lost(String cause) {
            endPolls();
            listener.lost(cause);
        }

        @Override
        public void lostForGood(String cause) {
            endPolls();
            listener.lostForGood(cause);
        }

        /** A socket that has taken over closes in its own way. */
        private void endPolls() {
            if (!hasMoved()) {
                abandon();
            }
        }
    }

    private final class PollListener extends Relay {
        @Override
        public String path(String pathAndQuery, HttpHeaders headers) {
            return polling.path(pathAndQuery);
        }

        @Override
        public void opened() {
            listener.opened();
        }

        @Override
        public MessageListener inbound() {
            return (bytes, from, to) -> {
                inbound.message(bytes, from, to);
                if (socket == null && !over) {
                    socket = sockets.newWire(new SocketListener(polling.upgrade(endpoint.pathAndQuery)));
                    socket.dial();
                }
            };
        }
    }

    private final class SocketListener extends Relay {
        private final Polling.Upgrade upgrade;

        SocketListener(Polling.Upgrade upgrade) {
            this.upgrade = upgrade;
        }

        @Override
        public String path(String pathAndQuery, HttpHeaders headers) {
            return upgrade.path();
        }

        @Override
        public void opened() {
            send(upgrade.probe());
        }

        @Override
        public MessageListener inbound() {
            return (bytes, from, to) -> {
                if (hasMoved()) {
                    inbound.message(bytes, from, to);
                } else {
                    probed(new String(bytes, from, to - from, UTF_8));
                }
            };
        }

        private void probed(String answer) {
            if (!answer.equals(upgrade.answer())) {
                throw new LabException("the server answered the probe of the upgrade with " + errors.quote(answer));
            }
            polls.pause(this::move);
        }

        private void move() {
            polls.abandon();
            current = requireNonNull(socket);
            send(upgrade.confirmation());
            if (sessionIsOpen) {
                current.establish();
            }
        }

        private void send(String frame) {
            requireNonNull(socket).write(Unpooled.copiedBuffer(frame, UTF_8), false, null);
            socket.flush();
        }

        @Override
        public void lost(String cause) {
            super.lost(hasMoved() ? cause : "the upgrade from polling failed: " + cause);
        }
    }
}
