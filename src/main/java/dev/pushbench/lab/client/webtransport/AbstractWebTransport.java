package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientTransport;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.wire.FramedClient;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.targetfile.OutletSyntax;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.rtc.Reliability;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of WebTransport's ways to deliver. A client reads whatever comes, so the way decides only what is excused. */
abstract class AbstractWebTransport implements ClientTransport {
    private static final Pattern CONGESTION_FLAG =
            Pattern.compile("(?i)pushbench\\.webtransport\\.congestion-?control=(\\w+)");

    private final Way way;
    private final SessionReader reader;

    AbstractWebTransport(Way way) {
        this.way = way;
        this.reader = new SessionReader(way);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.SHAPING, Capability.TARGET_FILES, Capability.OWN_ECHO, Capability.QUIC, Capability.OPTIONAL);
    }

    @Override
    public Reliability promise(Reliability channel) {
        return way.promise;
    }

    @Override
    public boolean runsOn(String engine) {
        return !engine.equals("servlet");
    }

    @Override
    public List<String> serverFlags() {
        return List.of("-Dpushbench.webtransport.enabled=true");
    }

    /** The server's counts, since it sends the most, and QUIC does not tell a client which that is. */
    @Override
    public Optional<String> congestionControl(RunSpec spec) {
        return Optional.of(spec.settings()
                .find(Setting.SERVER_JVM)
                .map(flags -> CONGESTION_FLAG
                        .matcher(flags)
                        .results()
                        .reduce((earlier, later) -> later)
                        .map(flag -> flag.group(1).toLowerCase(Locale.ROOT))
                        .orElse("cubic"))
                .orElse("the server's own"));
    }

    @Override
    public Optional<String> obstacle() {
        return QuicLibrary.obstacle();
    }

    @Override
    public List<String> routeKeys() {
        return reader.routeKeys();
    }

    @Override
    public Record readRoute(TargetSection section) {
        return reader.readRoute(section);
    }

    @Override
    public Optional<OutletSyntax> outletSyntax() {
        return Optional.of(reader);
    }

    @Override
    public CompletableFuture<Boolean> isSwitchedOn(ClientContext client) {
        Protocol.Route discovery = route(client).discovery();
        return discovery == null
                ? CompletableFuture.completedFuture(true)
                : new Discovery(client, discovery).listing().handle((listing, failure) -> failure == null);
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        SessionRoute route = route(client);
        return FramedClient.subscriber(carrier(route, route.layout(), true), client, subscription(route), inbox);
    }

    @Override
    public Optional<Connection> subscriberOfSeveral(ClientContext client, Inbox inbox) {
        return route(client).socket().severalTopics()
                ? Optional.of(subscriber(client, inbox, Duration.ZERO, 0))
                : Optional.empty();
    }

    @Override
    public Optional<Sender> twoWay(ClientContext client, Inbox inbox, Receipts receipts) {
        SessionRoute route = route(client);
        return outlet(client.protocol().publish())
                .filter(outlet -> outlet.session().sharesSubscription())
                .map(outlet -> FramedClient.sender(
                        carrier(route, route.layout().sendingAs((Layout) outlet.settings()), true),
                        client,
                        subscription(route),
                        outlet.session(),
                        inbox,
                        receipts));
    }

    @Override
    public Optional<Sender> publisher(ClientContext client, Receipts receipts) {
        return sender(client, client.protocol().publish(), null, receipts);
    }

    @Override
    public Optional<Sender> echo(ClientContext client, Inbox inbox, Receipts receipts) {
        return sender(client, client.protocol().echo(), inbox, receipts);
    }

    private Optional<Sender> sender(
            ClientContext client, Protocol.Outlets outlets, @Nullable Inbox inbox, Receipts receipts) {
        return outlet(outlets)
                .map(outlet -> FramedClient.sender(
                        carrier(route(client), (Layout) outlet.settings(), false),
                        client,
                        outlet.session().socket(),
                        outlet.session(),
                        inbox,
                        receipts));
    }

    private Optional<Protocol.OwnOutlet> outlet(Protocol.Outlets outlets) {
        return Optional.ofNullable(outlets.own().get(name()));
    }

    /** Where messages overtake each other, the last to arrive is not the place to resume, and a {@link ResumePoint} keeps it. */
    private Protocol.Socket subscription(SessionRoute route) {
        return way == Way.STREAM ? route.socket() : route.socket().withoutCursor();
    }

    private FramedClient.Carrier carrier(SessionRoute route, Layout layout, boolean subscribes) {
        obstacle().ifPresent(lack -> {
            throw new LabException(lack);
        });
        Protocol.Cursor cursor =
                subscribes && way != Way.STREAM ? route.socket().cursor() : null;
        return (client, socket, framings) ->
                new Sessions(client, route, socket, layout, cursor == null ? null : new ResumePoint(cursor));
    }

    private SessionRoute route(ClientContext client) {
        return client.protocol().route(this, SessionRoute.class);
    }
}
