package dev.pushbench.lab.plan;

import static dev.pushbench.lab.plan.SettingGroup.CONDITIONS;
import static dev.pushbench.lab.plan.SettingGroup.PHASES;
import static dev.pushbench.lab.plan.SettingGroup.PLAN;
import static dev.pushbench.lab.plan.SettingGroup.SERVER;
import static dev.pushbench.lab.plan.SettingGroup.TRAFFIC;
import static dev.pushbench.lab.plan.SettingGroup.TRANSPORT;
import static dev.pushbench.lab.plan.SettingTrait.CHOOSES_SERVER;
import static dev.pushbench.lab.plan.SettingTrait.CHOOSES_TRANSPORT;
import static dev.pushbench.lab.plan.SettingTrait.CONDITION;
import static dev.pushbench.lab.plan.SettingTrait.IGNORED_WITH_URL;
import static dev.pushbench.lab.plan.SettingTrait.LIST_AS_ONE;
import static dev.pushbench.lab.plan.SettingTrait.NAMES_RUN;
import static dev.pushbench.lab.plan.SettingTrait.NEEDS_NEW_SERVER;
import static dev.pushbench.lab.plan.SettingTrait.NEGOTIATED;
import static dev.pushbench.lab.plan.SettingTrait.NOT_IN_FINGERPRINT;
import static dev.pushbench.lab.plan.SettingTrait.NOT_IN_WARM_UP;
import static dev.pushbench.lab.plan.SettingTrait.OWN_SERVER_ONLY;
import static dev.pushbench.lab.plan.SettingTrait.PATH;
import static dev.pushbench.lab.plan.SettingTrait.PER_CASE;
import static dev.pushbench.lab.plan.SettingTrait.PER_GROUP;
import static dev.pushbench.lab.plan.SettingTrait.STORED_APART;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.rtc.Reliability;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Every key of a plan, declared once. Each is also an option of the same name. Run ids and fingerprints list settings in
 * this order, so a new one may go anywhere but none may move.
 */
public enum Setting {
    SCENARIO(TRAFFIC.of(new Syntax.Choice(ScenarioRegistry.names(), Map.of()), "The shape of the traffic.")
            .byDefault("broadcast, chat")
            .traits(NAMES_RUN, PER_GROUP)
            .alias("scenarios")),
    TRANSPORTS(TRANSPORT
            .of(TransportRegistry.syntax(), "How clients receive.")
            .byDefault("ws, sse, long-poll, poll")
            .traits(NAMES_RUN, CHOOSES_TRANSPORT, PER_GROUP)
            .alias("transport")),
    ENGINES(SERVER.of(Syntax.Choice.of("cursor", "reactor", "servlet"), "The server's delivery design.")
            .byDefault("cursor")
            .traits(NAMES_RUN, CHOOSES_SERVER, OWN_SERVER_ONLY)
            .alias("engine")),
    TARGETS(SERVER.of(
                    new Syntax.TargetName(),
                    "The servers to measure: pushbench, shipped targets by name, or target files.")
            .byDefault(TargetNames.OWN)
            .traits(NAMES_RUN, CHOOSES_SERVER)
            .optionAlias("target")),
    CLIENTS(TRAFFIC.of(
                    count(0, Setting.MOST_WITH_WORKERS), "Subscribers; in iot, pairs of a publisher and a subscriber.")
            .byDefault("100")
            .traits(NAMES_RUN)
            .synonyms("users", "subscribers", "connections")),
    RATE(TRAFFIC.of(rate("1/1h", "1000000/s"), "Messages a second from each publisher.")
            .traits(PER_GROUP)),
    SIZE(TRAFFIC.of(size("16B", "16MB"), "The size of a message.").traits(PER_GROUP)),
    GROW_BY(TRAFFIC.of(size("0B", "1MB"), "How much larger each message is than its publisher's last.")
            .traits(NOT_IN_WARM_UP, PER_GROUP)),
    PAYLOAD(TRAFFIC.of(Syntax.Choice.of("filler", "json"), "What messages hold: random letters if not set, or JSON.")
            .traits(PER_GROUP)),
    TLS(SERVER.of(Syntax.FLAG, "Whether clients use https and wss; if not set, as the server's address says.")
            .traits(CONDITION, NEGOTIATED)
            .synonyms("ssl", "https", "wss")),
    HTTP2(TRANSPORT
            .of(Syntax.FLAG, "Whether SSE, polls and HTTP publishes go over HTTP/2; HTTP/1.1 if not set.")
            .traits(NEEDS_NEW_SERVER, CONDITION, NEGOTIATED)
            .synonyms("h2", "h2c")),
    COMPRESSION(TRANSPORT
            .of(
                    new Syntax.Choice(
                            labels(Wiring.Compression.values()), Map.of("false", "off", "no", "off", "none", "off")),
                    "permessage-deflate on WebSockets: of each message by itself, or of the stream; off if not set.")
            .traits(CONDITION, NEGOTIATED)
            .synonyms("compress", "deflate", "gzip")),
    POLL_INTERVAL(TRANSPORT
            .of(time("1ms", "2m"), "Time from one short poll to the next.")
            .byDefault("500ms")
            .traits(PER_GROUP)),
    POLL_LIMIT(TRANSPORT
            .of(count(1, 10_000), "The most messages in a poll's reply; the server's 1,000 if not set.")
            .traits(PER_GROUP)),
    CHANNEL(TRANSPORT
            .of(choice(Reliability.values()), "What a WebRTC data channel promises; reliable if not set.")
            .traits(CHOOSES_TRANSPORT)),
    HEADERS(TRANSPORT
            .of(Syntax.Choice.of("minimal", "browser"), "The request headers that clients send.")
            .byDefault("minimal")
            .traits(PER_GROUP)),
    RECONNECT(TRANSPORT
            .of(Syntax.FLAG, "Whether a client whose connection breaks comes back and resumes.")
            .byDefault("true")
            .traits(PER_GROUP)),
    RECONNECT_DELAY(TRANSPORT
            .of(
                    time("10ms", "1m"),
                    "The longest wait before the first new attempt; it doubles with each of the next three.")
            .byDefault("250ms")
            .traits(PER_GROUP)),
    RETRY_PUBLISHES(TRANSPORT
            .of(
                    Syntax.FLAG,
                    "Whether an unanswered HTTP publish is sent again, where the target has an idempotency header.")
            .byDefault("false")
            .traits(PER_GROUP)),
    NETWORK(CONDITIONS.of(choice(Network.values()), "A preset for round-trip, jitter, bandwidth and packet-loss.")),
    ROUND_TRIP(CONDITIONS
            .of(time("0s", "2s"), "Delay added between each client and the server, half of it each way.")
            .synonyms("rtt", "latency", "delay")),
    JITTER(CONDITIONS.of(time("0s", "1s"), "The most by which a round trip is longer or shorter.")),
    BANDWIDTH(CONDITIONS.of(bandwidth(), "The cap for each client, in each direction.")),
    PACKET_LOSS(CONDITIONS.of(
            share("0%", "50%"),
            "The share of each client's IP packets that are dropped, in each direction; Linux only.")),
    LOSS_BURST(CONDITIONS.of(
            count(2, 100), "How many packets in a row are dropped, on average; each by itself if not set.")),
    TCP_CONGESTION(CONDITIONS.of(
            Syntax.Choice.of("cubic", "bbr", "reno"),
            "TCP's congestion control with packet-loss; the kernel's if not set.")),
    SLOW_CLIENTS(
            CONDITIONS.of(share("0%", "100%"), "The share of clients that read no faster than read-rate under load.")),
    READ_RATE(CONDITIONS
            .of(bandwidth(), "How fast a slow client reads.")
            .byDefault("100kbit/s")
            .detailOf(SLOW_CLIENTS)),
    STALLED_CLIENTS(CONDITIONS.of(share("0%", "100%"), "The share of clients that freeze when the load starts.")),
    STALL_FOR(CONDITIONS
            .of(time("100ms", "24h"), "How long a stall lasts; the whole load if not set.")
            .detailOf(STALLED_CLIENTS)),
    DROPPING_CLIENTS(CONDITIONS.of(
            share("0%", "100%"), "The share of clients that lose their connection under load, and resume.")),
    DROP_EVERY(CONDITIONS
            .of(time("500ms", "1h"), "Time from one of a client's drops to the next.")
            .byDefault("5s")
            .detailOf(DROPPING_CLIENTS)),
    STORM_AT(CONDITIONS.of(time("0s", "24h"), "The time into the load at which all clients are cut off at once.")),
    PING(TRAFFIC.of(Syntax.FLAG, "Whether one more client times a round trip every 50 ms.")
            .byDefault("false")),
    ROOM_SIZE(TRAFFIC.of(count(1, 10_000), "Members of each room, in rooms.")
            .byDefault("5")
            .traits(PER_GROUP)),
    ANSWERS(TRAFFIC.of(Syntax.FLAG, "Whether subscribers answer each message, in iot.")
            .byDefault("false")
            .traits(PER_GROUP)),
    GATEWAY(TRAFFIC.of(choice(GatewayMode.values()), "What stands between the peers, in gateway.")
            .byDefault("forward")
            .traits(NEEDS_NEW_SERVER)),
    TOKENS(TRAFFIC.of(count(1, 100_000), "Tokens in each reply of the lab's source, in stream; 100 if not set.")),
    TOKEN_RATE(TRAFFIC.of(rate("1/1m", "100000/s"), "Tokens a second in each of those replies; 50 if not set.")),
    CONNECT_RATE(TRAFFIC.of(rate("1/1m", "100000/s"), "New clients a second.").byDefault("1000/s")),
    WAVE(TRAFFIC.of(count(1, Setting.MOST_WITH_WORKERS), "Clients that arrive at once, in connections.")
            .traits(NOT_IN_WARM_UP)),
    WAVE_EVERY(TRAFFIC.of(time("1s", "1h"), "Time from one wave to the next.").byDefault("10s")),
    WAVE_GROWTH(TRAFFIC.of(
                    count(0, Setting.MOST_WITH_WORKERS),
                    "Clients added to each wave; the last wave then has at most 'clients'.")
            .byDefault("0")),
    HOLD(TRAFFIC.of(time("100ms", "1h"), "How long a client stays, in connections; to the end if not set.")
            .traits(NOT_IN_WARM_UP)),
    MIX(TRAFFIC.of(
            new Mix.Groups(),
            "Groups that run at once, each with a name, a share of the clients and settings of its own.")),
    TRANSPORT_MIX(TRANSPORT
            .of(
                    new Shares(TransportRegistry.syntax(), "ws: 90%, long-poll: 10%"),
                    "The share of the clients on each transport, as in ws:90%,long-poll:10%.")
            .insteadOf(TRANSPORTS)
            .traits(PER_GROUP)),
    ROOM_SIZES(TRAFFIC.of(
                    new Shares(count(1, 10_000), "2: 70%, 20: 30%"),
                    "The share of the clients in rooms of each size, as in 2:70%,20:30%.")
            .insteadOf(ROOM_SIZE)
            .traits(PER_GROUP, NOT_IN_WARM_UP)),
    SIZE_MIX(TRAFFIC.of(
                    new Shares(size("16B", "16MB"), "100B: 95%, 8KB: 5%"),
                    "The share of the messages of each size, as in 100B:95%,8KB:5%.")
            .insteadOf(SIZE, GROW_BY)
            .traits(PER_GROUP, NOT_IN_WARM_UP)),
    TEMPLATE(TRAFFIC.of(
                    new Syntax.Text(2000),
                    "A file with your own message, in which the placeholder for the stamp stands once.")
            .insteadOf(SIZE, SIZE_MIX, GROW_BY, PAYLOAD)
            .traits(PER_GROUP, PATH)),
    ARRIVALS(TRAFFIC.of(
                    choice(Spacing.values()),
                    "How a publisher's messages are spaced, at the same mean rate; steady if not set.")
            .traits(PER_GROUP, NOT_IN_WARM_UP)),
    BURST(TRAFFIC.of(count(1, 100_000), "Messages that are sent at once, in bursts; 10 if not set.")
            .traits(PER_GROUP, NOT_IN_WARM_UP)),
    STAY(TRAFFIC.of(time("100ms", "24h"), "The mean time after which a client leaves and a new one joins.")
            .traits(PER_GROUP, NOT_IN_WARM_UP)
            .synonyms("churn")),
    SUBSCRIBE_TIME(TRAFFIC.of(
                    time("10ms", "1m"),
                    "How long a server may take to start the subscription of a client that has joined.")
            .byDefault("500ms")
            .detailOf(STAY)
            .traits(PER_GROUP)),
    TOPICS(TRAFFIC.of(count(1, 10_000), "Topics, each with a publisher of its own, in broadcast; one if not set.")
            .traits(PER_GROUP, NOT_IN_WARM_UP)),
    FOLLOW(TRAFFIC.of(count(1, 100), "How many of the topics each client follows, the popular ones more often.")
            .byDefault("1")
            .detailOf(TOPICS)
            .traits(PER_GROUP, NOT_IN_WARM_UP)),

    DURATION(PHASES.of(time("100ms", "24h"), "The load phase; in connections, what follows the last arrival.")
            .byDefault("10s")),
    LEAD_IN(PHASES.of(time("0s", "1h"), "The first part of the load, whose messages are audited but not timed.")
            .traits(NOT_IN_WARM_UP)),
    IDLE(PHASES.of(time("0s", "1h"), "The silent phase before the load.").byDefault("1500ms")),
    DRAIN(PHASES.of(time("100ms", "1h"), "The longest wait for late messages.").byDefault("30s")),
    AFTER(PHASES.of(time("0s", "1h"), "The silent phase after the load.").byDefault("500ms")),
    GC_EVERY(PHASES.of(time("0s", "1h"), "How often the server is asked to collect garbage under load; 0 is never.")
            .byDefault("0s")),
    VITALS_EVERY(PHASES.of(
            time("250ms", "1h"),
            "How often the server's memory, threads, descriptors, lag and backlog are read under load.")),
    SERVER_CORES(SERVER.of(count(1, 1024), "Cores for the server; half of the machine's if not set.")),
    RETENTION(SERVER.of(new Syntax.Retention(), "History per topic, as a number of messages, a size or an age.")
            .traits(OWN_SERVER_ONLY)),
    SERVER_JVM(SERVER.of(new Syntax.Text(2000), "Flags for the server's JVM.")
            .byDefault("-Xmx1g")
            .traits(OWN_SERVER_ONLY)),
    NAME(PLAN.of(new Syntax.Text(200), "The report's title.").traits(NOT_IN_FINGERPRINT, STORED_APART)),
    DESCRIPTION(PLAN.of(new Syntax.Text(2000), "What the plan is for.").traits(NOT_IN_FINGERPRINT, STORED_APART)),
    URL(PLAN.of(new Syntax.ServerUrl(), "A server that is already running, to measure in place of starting one.")
            .traits(CHOOSES_SERVER, NEEDS_NEW_SERVER, OWN_SERVER_ONLY)),
    CERTIFICATES(PLAN.of(
                    new Syntax.Text(2000),
                    "A PEM file of the authorities to trust for an https url, in place of the JVM's.")
            .traits(OWN_SERVER_ONLY, PATH)
            .synonyms("ca", "cacert", "cafile", "truststore")),
    REPEATS(PLAN.of(count(1, 100), "How often each run is made; intervals need two or more.")
            .byDefault("1")
            .alias("repeat")),
    SEED(PLAN.of(count(0, Integer.MAX_VALUE), "Fixes the phases of polling clients, and which clients are bad.")
            .byDefault("1")),
    WARM_UP(PLAN.of(time("0s", "10m"), "The most unmeasured traffic before a server's first run.")
            .byDefault("40s")),
    FRESH_SERVER(PLAN.of(Syntax.FLAG, "Whether each run gets a new server, and not only each repeat.")
            .byDefault("false")
            .traits(IGNORED_WITH_URL)),
    KEEP_SERVER(PLAN.of(
            Syntax.FLAG, "Whether a repeat may go on with the warm server of the one before; false if not set.")),
    OBJECTIVE(PLAN.of(
                    new Syntax.LatencyLimit(),
                    "The limits that a run must meet, as in p99=100ms,cpu=0.5cores. The first on latency ranks.")
            .byDefault(ObjectiveSyntax.DEFAULT)
            .traits(PER_GROUP)),
    OBJECTIVE_LOSS(PLAN.of(share("0%", "100%"), "The share of deliveries that may be lost.")
            .byDefault("0%")
            .traits(PER_GROUP)),
    OBJECTIVE_DUPLICATES(PLAN.of(share("0%", "100%"), "The share of deliveries that may come twice.")
            .byDefault("0%")
            .traits(PER_GROUP)),
    OBJECTIVE_REORDERING(PLAN.of(share("0%", "100%"), "The share of deliveries that may be out of order.")
            .byDefault("0%")
            .traits(PER_GROUP)),
    FAIL_ON(PLAN.of(
                    Syntax.Choice.of("delivery", "objective", "never"),
                    "What fails the build: a delivery fault, any verdict but pass, or nothing.")
            .byDefault("delivery")
            .traits(NOT_IN_FINGERPRINT)),
    SEARCH(PLAN.of(
                    new Syntax.SearchRange(),
                    "Finds the most clients that meet the objective, within a range such as 500..20000.")
            .byDefault("false")
            .traits(NAMES_RUN, PER_CASE)),
    SEARCH_PRECISION(PLAN.of(share("1%", "100%"), "How close a search gets before it stops.")
            .byDefault("10%")),
    AUDIENCE(PLAN.of(count(1, 1_000_000_000), "A number of clients to size servers for.")
            .traits(NOT_IN_FINGERPRINT)),
    WORKERS(PLAN.of(
                    new Workers.Spelled(),
                    "Processes that share the load: a number to start here, or HOST:PORT of each that is running.")
            .traits(NOT_IN_FINGERPRINT, LIST_AS_ONE)),
    WORKER_KEYS(PLAN.of(
                    new Syntax.Text(2000),
                    "The folder that 'pushbench certificates' made, for workers beyond loopback.")
            .detailOf(WORKERS)
            .traits(NOT_IN_FINGERPRINT, PATH)),
    WORKER_WAIT(PLAN.of(time("1s", "1h"), "How long to wait for workers that are not yet listening.")
            .byDefault("20s")
            .detailOf(WORKERS)
            .traits(NOT_IN_FINGERPRINT)),
    SOURCE_ADDRESSES(PLAN.of(
                    new SourceAddresses.Spelled(),
                    "Local addresses or blocks for clients to connect from, since each has only so many ports.")
            .traits(NOT_IN_FINGERPRINT, LIST_AS_ONE));

    /** For one process. */
    static final int MOST_CLIENTS = 100_000;

    static final int MOST_WITH_WORKERS = 10_000_000;

    final SettingGroup group;

    @SuppressWarnings("ImmutableEnumChecker") // Each syntax is a record of immutable values.
    final Syntax syntax;

    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes it once the constant is made.
    private final SettingDeclaration declared;

    Setting(SettingDeclaration declared) {
        this.group = declared.group;
        this.syntax = declared.syntax;
        this.declared = declared;
    }

    public String key() {
        return Spelling.label(this).replace("objective-", "objective.");
    }

    /** Null where the scenario decides, or where there is none. */
    public @Nullable String defaultValue() {
        return declared.defaultValue;
    }

    public String help() {
        return declared.help;
    }

    /** The names that it takes; empty for a flag, a number or a text. */
    public List<String> choices() {
        return syntax instanceof Syntax.Choice choice && !isFlag() ? choice.names() : List.of();
    }

    @API(status = INTERNAL)
    public SettingGroup group() {
        return group;
    }

    /** The word that stands for its value in the help, such as {@code TIME}. Each list of choices has its own. */
    @API(status = INTERNAL)
    public String placeholder() {
        if (syntax instanceof Syntax.Quantity quantity) {
            return quantity.unit() == Unit.COUNT ? "N" : quantity.unit().name();
        }
        if (syntax instanceof Shares) {
            return "SHARES";
        }
        if (syntax instanceof Syntax.Text) {
            return is(PATH) ? "FILE" : "TEXT";
        }
        return syntax instanceof Syntax.SearchRange ? "RANGE" : name();
    }

    public boolean isFlag() {
        return syntax.equals(Syntax.FLAG);
    }

    @API(status = INTERNAL)
    public boolean is(SettingTrait trait) {
        return declared.traits.contains(trait);
    }

    /** In the order of their declaration. */
    @API(status = INTERNAL)
    public static Stream<Setting> with(SettingTrait trait) {
        return Stream.of(values()).filter(setting -> setting.is(trait));
    }

    /** The names of its option in the command, the key last. */
    @API(status = INTERNAL)
    public List<String> optionNames() {
        return Stream.concat(declared.optionAliases.stream(), Stream.of(key())).toList();
    }

    /** Whether a list of values for it makes a run of each. */
    boolean isSwept() {
        return group != PLAN;
    }

    boolean mayDifferByCase() {
        return isSwept() || is(PER_CASE);
    }

    /** The setting without which it means nothing. */
    Optional<Setting> parent() {
        return Optional.ofNullable(declared.parent);
    }

    /** Whether the two say the same thing in different ways, so that a run has only one of them. */
    boolean excludes(Setting other) {
        return declared.replaced.contains(other) || other.declared.replaced.contains(this);
    }

    @API(status = INTERNAL)
    public static Optional<Setting> named(String name) {
        String folded = Spelling.fold(name);
        return Stream.of(values())
                .filter(setting -> Stream.concat(Stream.of(setting.key()), setting.declared.aliases.stream())
                        .map(Spelling::fold)
                        .anyMatch(folded::equals))
                .findFirst();
    }

    /** The setting that other tools know by this name. */
    static Optional<Setting> withSynonym(String name) {
        return Stream.of(values())
                .filter(setting -> setting.declared.synonyms.contains(Spelling.fold(name)))
                .findFirst();
    }

    /** The keys within a section, such as {@code loss} within {@code objective}. */
    List<String> subkeys() {
        String prefix = key() + ".";
        return keys().stream()
                .filter(key -> key.startsWith(prefix))
                .map(key -> key.substring(prefix.length()))
                .toList();
    }

    static List<String> keys() {
        return Stream.of(values()).map(Setting::key).toList();
    }

    private static Syntax choice(Enum<?>[] constants) {
        return new Syntax.Choice(labels(constants), Map.of());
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
