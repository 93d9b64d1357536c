package dev.pushbench.lab.plan;

import dev.pushbench.rtc.Reliability;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every key of a plan. Each is also an option of the same name. */
public enum Setting {
    SCENARIO(
            Scope.RUN,
            new Syntax.Choice(ScenarioRegistry.names(), Map.of()),
            "broadcast, chat",
            "The shape of the traffic."),
    TRANSPORTS(Scope.RUN, transports(), "ws, sse, long-poll, poll", "How clients receive."),
    ENGINES(Scope.SERVER, Syntax.Choice.of("cursor", "reactor", "servlet"), "cursor", "The server's delivery design."),
    TARGETS(
            Scope.SERVER,
            new Syntax.TargetName(),
            TargetNames.OWN,
            "The servers to measure: pushbench, shipped targets by name, or target files."),
    CLIENTS(
            Scope.RUN,
            count(0, Setting.MOST_CLIENTS),
            "100",
            "Subscribers; in iot, pairs of a publisher and a subscriber."),
    RATE(Scope.RUN, rate("1/1h", "1000000/s"), null, "Messages a second from each publisher."),
    SIZE(Scope.RUN, size("16B", "16MB"), null, "The size of a message."),
    GROW_BY(Scope.RUN, size("0B", "1MB"), null, "How much larger each message is than its publisher's last."),
    PAYLOAD(
            Scope.RUN,
            Syntax.Choice.of("filler", "json"),
            null,
            "What messages hold: random letters if not set, or JSON."),
    TLS(
            Scope.SERVER,
            Syntax.FLAG,
            null,
            "Whether clients use https and wss; if not set, as the server's address says."),
    HTTP2(Scope.RUN, Syntax.FLAG, null, "Whether SSE, polls and HTTP publishes go over HTTP/2; HTTP/1.1 if not set."),
    COMPRESSION(
            Scope.RUN,
            new Syntax.Choice(labels(Wiring.Compression.values()), Map.of("false", "off", "no", "off", "none", "off")),
            null,
            "permessage-deflate on WebSockets: of each message by itself, or of the stream; off if not set."),
    POLL_INTERVAL(Scope.RUN, time("1ms", "2m"), "500ms", "Time from one short poll to the next."),
    POLL_LIMIT(
            Scope.RUN, count(1, 10_000), null, "The most messages in a poll's reply; the server's 1,000 if not set."),
    CHANNEL(
            Scope.RUN,
            new Syntax.Choice(labels(Reliability.values()), Map.of()),
            null,
            "What a WebRTC data channel promises; reliable if not set."),
    HEADERS(Scope.RUN, Syntax.Choice.of("minimal", "browser"), "minimal", "The request headers that clients send."),
    RECONNECT(Scope.RUN, Syntax.FLAG, "true", "Whether a client whose connection breaks comes back and resumes."),
    RECONNECT_DELAY(
            Scope.RUN,
            time("10ms", "1m"),
            "250ms",
            "The longest wait before the first new attempt; it doubles with each of the next three."),
    RETRY_PUBLISHES(
            Scope.RUN,
            Syntax.FLAG,
            "false",
            "Whether an unanswered HTTP publish is sent again, where the target has an idempotency header."),
    NETWORK(
            Scope.RUN,
            new Syntax.Choice(labels(Network.values()), Map.of()),
            null,
            "A preset for round-trip, jitter and bandwidth."),
    ROUND_TRIP(
            Scope.RUN, time("0s", "2s"), null, "Delay added between each client and the server, half of it each way."),
    JITTER(Scope.RUN, time("0s", "1s"), null, "The most by which a round trip is longer or shorter."),
    BANDWIDTH(Scope.RUN, bandwidth(), null, "The cap for each client, in each direction."),
    SLOW_CLIENTS(
            Scope.RUN,
            share("0%", "100%"),
            null,
            "The share of clients that read no faster than read-rate under load."),
    READ_RATE(Scope.RUN, bandwidth(), "100kbit/s", "How fast a slow client reads."),
    STALLED_CLIENTS(Scope.RUN, share("0%", "100%"), null, "The share of clients that freeze when the load starts."),
    STALL_FOR(Scope.RUN, time("100ms", "24h"), null, "How long a stall lasts; the whole load if not set."),
    DROPPING_CLIENTS(
            Scope.RUN,
            share("0%", "100%"),
            null,
            "The share of clients that lose their connection under load, and resume."),
    DROP_EVERY(Scope.RUN, time("500ms", "1h"), "5s", "Time from one of a client's drops to the next."),
    STORM_AT(Scope.RUN, time("0s", "24h"), null, "The time into the load at which all clients are cut off at once."),
    PING(Scope.RUN, Syntax.FLAG, "false", "Whether one more client times a round trip every 50 ms."),
    ROOM_SIZE(Scope.RUN, count(1, 10_000), "5", "Members of each room, in rooms."),
    ANSWERS(Scope.RUN, Syntax.FLAG, "false", "Whether subscribers answer each message, in iot."),
    GATEWAY(
            Scope.RUN,
            new Syntax.Choice(labels(GatewayMode.values()), Map.of()),
            "forward",
            "What stands between the peers, in gateway."),
    CONNECT_RATE(Scope.RUN, rate("1/1m", "100000/s"), "1000/s", "New clients a second."),
    WAVE(Scope.RUN, count(1, Setting.MOST_CLIENTS), null, "Clients that arrive at once, in connections."),
    WAVE_EVERY(Scope.RUN, time("1s", "1h"), "10s", "Time from one wave to the next."),
    WAVE_GROWTH(
            Scope.RUN,
            count(0, Setting.MOST_CLIENTS),
            "0",
            "Clients added to each wave; the last wave then has at most 'clients'."),
    HOLD(Scope.RUN, time("100ms", "1h"), null, "How long a client stays, in connections; to the end if not set."),
    DURATION(Scope.RUN, time("100ms", "24h"), "10s", "The load phase; in connections, what follows the last arrival."),
    IDLE(Scope.RUN, time("0s", "1h"), "1500ms", "The silent phase before the load."),
    DRAIN(Scope.RUN, time("100ms", "1h"), "30s", "The longest wait for late messages."),
    AFTER(Scope.RUN, time("0s", "1h"), "500ms", "The silent phase after the load."),
    GC_EVERY(
            Scope.RUN,
            time("0s", "1h"),
            "0s",
            "How often the server is asked to collect garbage under load; 0 is never."),
    VITALS_EVERY(
            Scope.RUN,
            time("250ms", "1h"),
            null,
            "How often the server's memory, threads, descriptors, lag and backlog are read under load."),
    SERVER_CORES(Scope.SERVER, count(1, 1024), null, "Cores for the server; half of the machine's if not set."),
    RETENTION(
            Scope.SERVER,
            new Syntax.Retention(),
            null,
            "History per topic, as a number of messages, a size or an age."),
    SERVER_JVM(Scope.SERVER, new Syntax.Text(2000), "-Xmx1g", "Flags for the server's JVM."),
    NAME(Scope.PLAN, new Syntax.Text(200), null, "The report's title."),
    DESCRIPTION(Scope.PLAN, new Syntax.Text(2000), null, "What the plan is for."),
    URL(
            Scope.PLAN,
            new Syntax.ServerUrl(),
            null,
            "A server that is already running, to measure in place of starting one."),
    CERTIFICATES(
            Scope.PLAN,
            new Syntax.Text(2000),
            null,
            "A PEM file of the authorities to trust for an https url, in place of the JVM's."),
    REPEATS(Scope.PLAN, count(1, 100), "1", "How often each run is made; intervals need two or more."),
    SEED(
            Scope.PLAN,
            count(0, Integer.MAX_VALUE),
            "1",
            "Fixes the phases of polling clients, and which clients are bad."),
    WARM_UP(Scope.PLAN, time("0s", "10m"), "40s", "The most unmeasured traffic before a server's first run."),
    FRESH_SERVER(Scope.PLAN, Syntax.FLAG, "false", "Whether each run gets a new server, and not only each repeat."),
    KEEP_SERVER(
            Scope.PLAN,
            Syntax.FLAG,
            null,
            "Whether a repeat may go on with the warm server of the one before; false if not set."),
    OBJECTIVE(
            Scope.PLAN, new Syntax.LatencyLimit(), "p99=1s", "The latency a run must meet: a percentile or the mean."),
    OBJECTIVE_LOSS(Scope.PLAN, share("0%", "100%"), "0%", "The share of deliveries that may be lost."),
    OBJECTIVE_DUPLICATES(Scope.PLAN, share("0%", "100%"), "0%", "The share of deliveries that may come twice."),
    OBJECTIVE_REORDERING(Scope.PLAN, share("0%", "100%"), "0%", "The share of deliveries that may be out of order."),
    FAIL_ON(
            Scope.PLAN,
            Syntax.Choice.of("delivery", "objective", "never"),
            "delivery",
            "What fails the build: a delivery fault, any verdict but pass, or nothing."),
    SEARCH(
            Scope.PLAN,
            new Syntax.SearchRange(),
            "false",
            "Finds the most clients that meet the objective, within a range such as 500..20000."),
    SEARCH_PRECISION(Scope.PLAN, share("1%", "100%"), "10%", "How close a search gets before it stops."),
    AUDIENCE(Scope.PLAN, count(1, 1_000_000_000), null, "A number of clients to size servers for.");

    static final int MOST_CLIENTS = 100_000;

    private static final Map<String, String> FOLDED_ALIASES = Map.of(
            "target",
            "targets",
            "scenarios",
            "scenario",
            "transport",
            "transports",
            "engine",
            "engines",
            "repeat",
            "repeats");

    /** A list of values for a setting of a run or of its server is swept. */
    enum Scope {
        RUN,
        SERVER,
        PLAN
    }

    final Scope scope;

    @SuppressWarnings("ImmutableEnumChecker") // Each syntax is a record of immutable values.
    final Syntax syntax;

    private final @Nullable String fallback;
    private final String help;

    Setting(Scope scope, Syntax syntax, @Nullable String fallback, String help) {
        this.scope = scope;
        this.syntax = syntax;
        this.fallback = fallback;
        this.help = help;
    }

    public String key() {
        return Spelling.label(this).replace("objective-", "objective.");
    }

    /** Null where the scenario decides, or where there is none. */
    public @Nullable String defaultValue() {
        return fallback;
    }

    public String help() {
        return help;
    }

    /** The names that it takes; empty for a flag, a number or a text. */
    public List<String> choices() {
        return syntax instanceof Syntax.Choice choice && !isFlag() ? choice.names() : List.of();
    }

    public boolean isFlag() {
        return syntax.equals(Syntax.FLAG);
    }

    boolean mayDifferByCase() {
        return scope != Scope.PLAN || this == SEARCH;
    }

    static Optional<Setting> named(String name) {
        String folded = FOLDED_ALIASES.getOrDefault(Spelling.fold(name), Spelling.fold(name));
        return Stream.of(values())
                .filter(setting -> Spelling.fold(setting.key()).equals(folded))
                .findFirst();
    }

    static List<String> keys() {
        return Stream.of(values()).map(Setting::key).toList();
    }

    private static Syntax transports() {
        return new Syntax.Choice(
                labels(Transport.values()),
                Map.of(
                        "websocket", "ws",
                        "websockets", "ws",
                        "serversentevents", "sse",
                        "eventsource", "sse",
                        "longpolling", "long-poll",
                        "polling", "poll",
                        "shortpoll", "poll",
                        "shortpolling", "poll"));
    }

    private static List<String> labels(Enum<?>[] constants) {
        return Stream.of(constants).map(Spelling::label).toList();
    }

    private static Syntax count(int least, int most) {
        return new Syntax.Quantity(Unit.COUNT, String.valueOf(least), String.valueOf(most));
    }

    private static Syntax size(String least, String most) {
        return new Syntax.Quantity(Unit.SIZE, least, most);
    }

    private static Syntax time(String least, String most) {
        return new Syntax.Quantity(Unit.TIME, least, most);
    }

    private static Syntax rate(String least, String most) {
        return new Syntax.Quantity(Unit.RATE, least, most);
    }

    private static Syntax bandwidth() {
        return new Syntax.Quantity(Unit.BANDWIDTH, "8kbit/s", "100Gbit/s");
    }

    private static Syntax share(String least, String most) {
        return new Syntax.Quantity(Unit.SHARE, least, most);
    }
}
