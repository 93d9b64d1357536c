package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.http.Cookies;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.SocketDialer;
import dev.pushbench.lab.client.login.ClientLogins;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Makes the connections of one client, which share an event loop, a user and cookies. */
public final class Clients {
    private final Site site;
    private final Variables variables;
    private final Traffic traffic;
    private final RecoveryListener recovery;
    private final @Nullable Transcript transcript;
    private final HttpConnector connector;
    private final Requests requests;
    private final ClientLogins logins;

    /** Clients are numbered from 1. One with no link is right next to the server. */
    public Clients(
            Site site,
            int number,
            EventLoop loop,
            Traffic traffic,
            RecoveryListener recovery,
            @Nullable NetworkLink link) {
        this(site, number, loop, traffic, recovery, link, null, new Cookies(), Clients::noSession);
    }

    /** A client that has a value for each {@code ${session.NAME}}, by that name. */
    @API(status = INTERNAL)
    public Clients(
            Site site,
            int number,
            EventLoop loop,
            Traffic traffic,
            RecoveryListener recovery,
            @Nullable NetworkLink link,
            UnaryOperator<String> session) {
        this(site, number, loop, traffic, recovery, link, null, new Cookies(), session);
    }

    /** A lone client whose exchange is written down. */
    public Clients(Site site, EventLoop loop, Transcript transcript) {
        this(site, 1, loop, RecoveryListener.IGNORED, transcript);
    }

    /** A client whose exchange is written down. */
    @API(status = INTERNAL)
    public Clients(Site site, int number, EventLoop loop, RecoveryListener recovery, Transcript transcript) {
        this(site, number, loop, new Traffic(), recovery, null, transcript, new Cookies(), Clients::noSession);
    }

    /** @deprecated give a {@link RecoveryListener} and a {@link NetworkLink} */
    @Deprecated
    public Clients(
            Site site, int number, EventLoop loop, Traffic traffic, Setbacks setbacks, @Nullable LastMile lastMile) {
        this(site, number, loop, traffic, setbacks, lastMile, null, new Cookies(), Clients::noSession);
    }

    private Clients(
            Site site,
            int number,
            EventLoop loop,
            Traffic traffic,
            RecoveryListener recovery,
            @Nullable NetworkLink link,
            @Nullable Transcript transcript,
            Cookies cookies,
            UnaryOperator<String> session) {
        InetAddress onPath = link == null ? null : link.sourceOf(number);
        SocketDialer sockets = new SocketDialer(
                loop,
                traffic,
                link,
                site.handshakes(),
                site.options.patience(),
                onPath != null ? onPath : site.options.sourceOf(number));
        this.site = site;
        this.variables = site.target.users().forClient(number, site.variables).withGroup(Variables.SESSION, session);
        this.traffic = traffic;
        this.recovery = recovery;
        this.transcript = transcript;
        this.connector = new HttpConnector(sockets, site.budget, transcript, site.options.reconnect());
        this.requests = new Requests(site.endpoints, cookies, site.errors);
        this.logins =
                new ClientLogins(site.logins, connector, requests, transcript == null ? note -> {} : transcript::note);
    }

    /** Another client like this one. It has the same cookies, unless it is another user or logs in for itself. */
    @API(status = INTERNAL)
    public Clients another(int number) {
        Cookies cookies =
                site.target.users().isEmpty() && site.target.before().isEmpty() ? requests.cookies() : new Cookies();
        SocketDialer sockets = connector.sockets();
        return new Clients(
                site,
                number,
                sockets.loop(),
                traffic,
                recovery,
                sockets.link(),
                transcript,
                cookies,
                Clients::noSession);
    }

    /** Takes a cookie from a login that the lab did not make, and hides its value. Only on its event loop. */
    @API(status = INTERNAL)
    public void addCookie(Cookies.Given cookie) {
        site.secrets().addSaved(cookie.value());
        requests.cookies().add(cookie);
    }

    /** When the client's latest {@code before} steps ended; empty if it has none. Only on its event loop. */
    @API(status = INTERNAL)
    public OptionalLong loggedInNanos() {
        return logins.endedNanos();
    }

    /** Only a transport with {@code POLL_INTERVAL} uses the interval, and the phase (0 to 1) within it. */
    public Connection subscriber(
            TransportTraits transport, String topic, Inbox inbox, Duration pollInterval, double phase) {
        return factory(transport).subscriber(on(topic), inbox, pollInterval, phase);
    }

    /** One connection for all the topics, where the transport and the server allow it. */
    public Optional<Connection> subscriberOfSeveral(TransportTraits transport, List<String> topics, Inbox inbox) {
        if (site.target.before().stream().anyMatch(step -> step.request().uses(Variables.TOPIC))) {
            return Optional.empty();
        }
        return factory(transport).subscriberOfSeveral(on(topics.get(0), topics.subList(1, topics.size())), inbox);
    }

    /** One connection that both publishes and subscribes, where the transport and the server allow it. */
    public Optional<Sender> twoWay(TransportTraits transport, String topic, Inbox inbox, Receipts receipts) {
        return factory(transport).twoWay(on(topic), inbox, receipts);
    }

    /** Publishes as a client of the given transport would: on its own kind of stream, or else by HTTP, or in the only way there is. */
    public Sender publisher(TransportTraits transport, String topic, Receipts receipts) {
        return factory(transport)
                .publisher(on(topic), receipts)
                .or(() -> httpPublisher(topic, receipts))
                .or(() -> factory(TransportRegistry.defaultSocket()).publisher(on(topic), receipts))
                .or(() -> site.protocol()
                        .publish()
                        .lastResort()
                        .flatMap(other -> factory(other).publisher(on(topic), receipts)))
                .orElseThrow(() -> new LabException("the target has no 'publish'"));
    }

    /** Chooses its way as a publisher does. The topic only fills in the routes of a server that wants one. */
    public Sender echo(TransportTraits transport, String topic, Inbox inbox, Receipts receipts) {
        return factory(transport)
                .echo(on(topic), inbox, receipts)
                .or(() -> httpEcho(topic, inbox, receipts))
                .or(() -> factory(TransportRegistry.defaultSocket()).echo(on(topic), inbox, receipts))
                .orElseThrow(() -> new LabException("the target has no 'echo'"));
    }

    /** Whether the server has switched on a transport that its protocol has. Only on its event loop. */
    @API(status = INTERNAL)
    public CompletableFuture<Boolean> isSwitchedOn(TransportTraits transport) {
        return factory(transport).isSwitchedOn(on(site.topic(0)));
    }

    /** Asks for the target's streamed replies, on the one transport that carries them. */
    @API(status = INTERNAL)
    public ReplyClient replies(String topic) {
        return Stream.ofNullable(site.protocol().stream())
                .flatMap(route -> TransportRegistry.all().stream()
                        .flatMap(transport -> factory(transport).replies(on(topic), route).stream()))
                .findFirst()
                .orElseThrow(() -> new LabException("the target has no 'stream'"));
    }

    /** A peer that others reach through the given topic. Without receipts it only listens. */
    public PeerClient peer(TransportTraits transport, String mailbox, @Nullable Receipts receipts) {
        return factory(transport)
                .peer(on(mailbox), reader -> new Mailbox(this, mailbox, reader), receipts)
                .orElseThrow(() -> new LabException(transport.name() + " cannot join clients to each other"));
    }

    Optional<Sender> httpPublisher(String topic, Receipts receipts) {
        return http(site.protocol().publish(), topic, null, receipts);
    }

    /** Empty if the target has no such route. */
    @API(status = INTERNAL)
    public Optional<Sender> httpEcho(String topic, Inbox inbox, Receipts receipts) {
        return http(site.protocol().echo(), topic, inbox, receipts);
    }

    private Optional<Sender> http(Protocol.Outlets outlets, String topic, @Nullable Inbox inbox, Receipts receipts) {
        return Optional.ofNullable(outlets.http()).map(outlet -> new HttpSender(on(topic), outlet, inbox, receipts));
    }

    private static String noSession(String name) {
        throw new LabException("${" + Variables.SESSION + name + "} has a value only in a Gatling simulation");
    }

    private static ClientTransport factory(TransportTraits transport) {
        return (ClientTransport) transport;
    }

    ClientContext on(String topic) {
        return on(topic, List.of());
    }

    private ClientContext on(String topic, List<String> moreTopics) {
        return new ClientContext(
                site.protocol(),
                logins.forConnection(variables.with(Variables.TOPIC, topic)),
                site.options,
                recovery,
                traffic,
                connector,
                requests,
                moreTopics,
                site,
                transcript);
    }

    /** @deprecated give a registered transport */
    @Deprecated
    public Connection subscriber(Transport transport, String topic, Inbox inbox, Duration pollInterval, double phase) {
        return subscriber(transport.traits(), topic, inbox, pollInterval, phase);
    }

    /** @deprecated give a registered transport */
    @Deprecated
    public Optional<Sender> twoWay(Transport transport, String topic, Inbox inbox, Receipts receipts) {
        return twoWay(transport.traits(), topic, inbox, receipts);
    }

    /** @deprecated give a registered transport */
    @Deprecated
    public Sender publisher(Transport transport, String topic, Receipts receipts) {
        return publisher(transport.traits(), topic, receipts);
    }

    /** @deprecated give a registered transport */
    @Deprecated
    public Sender echo(Transport transport, String topic, Inbox inbox, Receipts receipts) {
        return echo(transport.traits(), topic, inbox, receipts);
    }

    /** @deprecated use {@link #peer} */
    @Deprecated
    public Party party(String mailbox, @Nullable Receipts receipts) {
        return new Party(peer(Transport.WEBRTC.traits(), mailbox, receipts));
    }
}
