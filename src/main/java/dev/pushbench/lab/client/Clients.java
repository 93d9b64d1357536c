package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Protocol.Outlets;
import dev.pushbench.lab.targetfile.Protocol.SocketOutlet;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Makes the connections of one client, which share an event loop, a user and cookies. */
public final class Clients {
    private final Dialer dialer;
    private final Protocol protocol;
    private final Variables variables;

    /** Clients are numbered from 1. One with no last mile is right next to the server. */
    public Clients(
            Site site, int number, EventLoop loop, Traffic traffic, Setbacks setbacks, @Nullable LastMile lastMile) {
        this(number, new Dialer(site, loop, traffic, setbacks, new Trunks(), new Cookies(), lastMile, null));
    }

    /** A lone client whose exchange is written down. */
    public Clients(Site site, EventLoop loop, Transcript transcript) {
        this(site, 1, loop, Setbacks.IGNORED, transcript);
    }

    /** A client whose exchange is written down. */
    @API(status = API.Status.INTERNAL)
    public Clients(Site site, int number, EventLoop loop, Setbacks setbacks, Transcript transcript) {
        this(number, new Dialer(site, loop, new Traffic(), setbacks, new Trunks(), new Cookies(), null, transcript));
    }

    private Clients(int number, Dialer dialer) {
        this.dialer = dialer;
        this.protocol = dialer.site().protocol();
        this.variables = dialer.site().target.users().forClient(number, dialer.site().variables);
    }

    /** Another client like this one. It has the same cookies, unless the target has users and so it is somebody else. */
    @API(status = API.Status.INTERNAL)
    public Clients another(int number) {
        Cookies cookies = dialer.site().target.users().isEmpty() ? dialer.cookies() : new Cookies();
        return new Clients(
                number,
                new Dialer(
                        dialer.site(),
                        dialer.loop(),
                        dialer.traffic(),
                        dialer.setbacks(),
                        new Trunks(),
                        cookies,
                        dialer.lastMile(),
                        dialer.transcript()));
    }

    /** Only short polls use the interval, and the phase (0 to 1) within it. */
    public Connection subscriber(Transport transport, String topic, Inbox inbox, Duration pollInterval, double phase) {
        Variables values = on(topic);
        return switch (transport) {
            case WS, SOCKJS -> new WebSocketClient(dialer, protocol.socket(transport), values, inbox, null);
            case WEBRTC -> new WebRtcClient(dialer, values, inbox, null);
            case SSE -> new EventStreamClient(dialer, requireNonNull(protocol.sse()), values, inbox);
            case LONG_POLL ->
                new PollClient(dialer, requireNonNull(protocol.longPoll()), values, inbox, Duration.ZERO, 0);
            case POLL -> new PollClient(dialer, requireNonNull(protocol.poll()), values, inbox, pollInterval, phase);
        };
    }

    /** One WebSocket or data channel that both publishes and subscribes, where the transport and the server allow it. */
    public Optional<Sender> twoWay(Transport transport, String topic, Inbox inbox, Receipts receipts) {
        if (transport == Transport.WEBRTC) {
            return Optional.of(new WebRtcClient(dialer, on(topic), inbox, receipts));
        }
        SocketOutlet outlet = protocol.publish().socket();
        return transport.isSocket() && outlet != null && outlet.sharesSubscription()
                ? Optional.of(socket(protocol.socket(transport), outlet, on(topic), inbox, receipts))
                : Optional.empty();
    }

    /** Publishes as a client of the given transport would, on its own kind of stream or else by HTTP, or in the only way there is. */
    public Sender publisher(Transport transport, String topic, Receipts receipts) {
        return transport == Transport.WEBRTC
                ? new WebRtcClient(dialer, on(topic), null, receipts)
                : sender(protocol.publish(), transport, on(topic), null, receipts);
    }

    /** A peer that others reach through the given topic. Without receipts it only listens. */
    public Party party(String mailbox, @Nullable Receipts receipts) {
        return new Party(dialer, this, mailbox, receipts);
    }

    /** The topic only fills in the routes of a server that wants one. */
    public Sender echo(Transport transport, String topic, Inbox inbox, Receipts receipts) {
        return sender(protocol.echo(), transport, on(topic), inbox, receipts);
    }

    private Sender sender(
            Outlets outlets, Transport transport, Variables values, @Nullable Inbox inbox, Receipts receipts) {
        SocketOutlet outlet = outlets.socket();
        return outlet != null && (transport.isSocket() || outlets.http() == null)
                ? socket(outlet.socket(), outlet, values, inbox, receipts)
                : new PostSender(dialer, requireNonNull(outlets.http()), values, inbox, receipts);
    }

    private Sender socket(
            Protocol.Socket socket, SocketOutlet outlet, Variables values, @Nullable Inbox inbox, Receipts receipts) {
        return new WebSocketClient(dialer, socket, values, inbox, new Outbox(dialer, outlet, values, receipts));
    }

    public Connection subscriber(
            TransportTraits transport, String topic, Inbox inbox, Duration pollInterval, double phase) {
        return subscriber(constant(transport), topic, inbox, pollInterval, phase);
    }

    public Optional<Sender> twoWay(TransportTraits transport, String topic, Inbox inbox, Receipts receipts) {
        return twoWay(constant(transport), topic, inbox, receipts);
    }

    public Sender publisher(TransportTraits transport, String topic, Receipts receipts) {
        return publisher(constant(transport), topic, receipts);
    }

    public Sender echo(TransportTraits transport, String topic, Inbox inbox, Receipts receipts) {
        return echo(constant(transport), topic, inbox, receipts);
    }

    private static Transport constant(TransportTraits transport) {
        return Transport.valueOf(transport.name().toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    private Variables on(String topic) {
        return variables.with(Variables.TOPIC, topic);
    }
}
