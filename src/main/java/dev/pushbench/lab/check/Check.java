package dev.pushbench.lab.check;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.ReplyClient;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.login.StepLog;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.target.Node;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetFile;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Sends one message over each of a target's transports and echo routes, or awaits one of its own, and reads its cost once. */
public final class Check {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final Duration RECONNECT_DELAY = Duration.ofMillis(250);

    private final Server server;
    private final Duration patience;
    private final Consumer<String> out;
    private final EventLoop loop;
    private final Site site;
    private final List<String> summary = new ArrayList<>();
    private boolean passed = true;

    /** Each client has a number, and so a row of users, of its own, for servers that allow a user one session. */
    private int clientCount;

    private Check(Server server, Duration patience, Consumer<String> out, EventLoop loop) {
        this.server = server;
        this.patience = patience;
        this.out = out;
        this.loop = loop;
        this.site = new Site(server.target(), server.variables(), ClientOptions.resuming(patience, RECONNECT_DELAY));
    }

    /** Prints each exchange and then a summary, and returns whether everything worked. */
    public static boolean passes(Server server, Duration patience, Consumer<String> out) {
        try (Loops loops = new Loops(1)) {
            return new Check(server, patience, out, loops.next()).all();
        }
    }

    private boolean all() {
        Protocol protocol = site.protocol();
        for (TransportTraits transport : TransportRegistry.with(Capability.TARGET_FILES)) {
            String topic = site.topic(summary.size());
            if (isMissing(transport)) {
                continue;
            }
            if (!protocol.offers(transport)) {
                note(transport.name(), "n/a");
                continue;
            }
            if (protocol.publishes()) {
                attempt(transport.name(), (clients, probe) -> roundTrip(transport, topic, clients, probe));
            }
            if (!protocol.publishes() || protocol.events() != null) {
                listen(transport, topic);
            }
        }
        String topic = site.topic(summary.size());
        List<TransportTraits> echoing = new ArrayList<>(echoingInSessions(protocol));
        TransportRegistry.all().stream()
                .filter(transport -> protocol.echo().own().containsKey(transport.name()) && !isMissing(transport))
                .forEach(echoing::add);
        for (TransportTraits transport : echoing) {
            attempt(
                    transport.name() + " echo",
                    (clients, probe) -> echo(clients.echo(transport, topic, probe, probe), probe));
        }
        if (protocol.echo().http() != null) {
            attempt(
                    "http echo",
                    (clients, probe) ->
                            echo(clients.httpEcho(topic, probe, probe).orElseThrow(), probe));
        }
        if (protocol.stream() != null) {
            attempt("stream", new ReplyProbe(loop, patience, server.source()), (clients, probe) -> {
                ReplyClient client = clients.replies(topic);
                probe.open("connect", client);
                return "ok: " + probe.exchange(client);
            });
        }
        site.steps().entries().forEach(this::step);
        server.nodes().forEach(this::cost);
        if (server.nodes().isEmpty()) {
            note("cost", "n/a: the file has no command, pid or prometheus");
        }
        out.accept("");
        summary.forEach(out);
        return passed;
    }

    /** A file that names an optional transport means it, but pushbench's protocol has it whether it is on or not. */
    private boolean isMissing(TransportTraits transport) {
        return transport.can(Capability.OPTIONAL)
                && (!site.protocol().offers(transport)
                        || (TargetFile.isOwn(site.protocol()) && !isSwitchedOn(transport)));
    }

    private boolean isSwitchedOn(TransportTraits transport) {
        Clients clients = new Clients(site, 1, loop, new Traffic(), RecoveryListener.IGNORED, null);
        return CompletableFuture.supplyAsync(() -> clients.isSwitchedOn(transport), loop)
                .thenCompose(answer -> answer)
                .exceptionally(unknown -> false)
                .join();
    }

    /** The default socket stands for all sockets, unless the file has only polled sessions. */
    private static List<TransportTraits> echoingInSessions(Protocol protocol) {
        List<TransportTraits> transports = TransportRegistry.all().stream()
                .filter(transport -> !transport.can(Capability.SOCKET))
                .filter(transport -> protocol.session(transport)
                        .filter(protocol.echo()::sendsInSessionOf)
                        .isPresent())
                .collect(Collectors.toCollection(ArrayList::new));
        boolean hasSocket = protocol.offersAny(Capability.SOCKET);
        if (protocol.echo().socket() != null && (hasSocket || transports.isEmpty())) {
            transports.add(0, TransportRegistry.defaultSocket());
        }
        return transports;
    }

    private static void echo(Sender sender, RoundTripProbe probe) {
        probe.open("connect", sender);
        probe.exchange(sender);
    }

    private void roundTrip(TransportTraits transport, String topic, Clients clients, RoundTripProbe probe) {
        probe.open("subscribe", clients.subscriber(transport, topic, probe, POLL_INTERVAL, 0));
        Sender publisher = clients.another(++clientCount).publisher(transport, topic, probe);
        probe.open("connect the publisher", publisher);
        probe.exchange(publisher);
    }

    private void listen(TransportTraits transport, String newTopic) {
        Events events = site.events();
        attempt(transport.name() + " feed", new FeedProbe(loop, patience, events), (clients, probe) -> {
            String topic = requireNonNullElse(events.topic(), newTopic);
            probe.open("subscribe", clients.subscriber(transport, topic, probe, POLL_INTERVAL, 0));
            return "ok: " + probe.awaitEvent()
                    + (site.protocol().publishes() ? "" : "; with no 'publish', only --scenario listen runs");
        });
    }

    private void attempt(String name, BiConsumer<Clients, RoundTripProbe> steps) {
        attempt(name, new RoundTripProbe(loop, patience), (clients, probe) -> {
            steps.accept(clients, probe);
            return "ok";
        });
    }

    /** The steps return their outcome. */
    private <P extends Probe> void attempt(String name, P probe, BiFunction<Clients, P, String> steps) {
        out.accept("");
        out.accept(name);
        Transcript transcript = new Transcript(site.secrets(), line -> out.accept("  " + line));
        try (probe) {
            try {
                note(
                        name,
                        site.secrets()
                                .hide(steps.apply(new Clients(site, ++clientCount, loop, probe, transcript), probe)));
            } finally {
                transcript.stop();
            }
        } catch (LabException e) {
            fail(name, site.secrets().hide(LabException.describe(e)));
        }
    }

    /** The transport that a failed step kept out has the cause. */
    private void step(StepLog.Entry step) {
        long succeeded = step.micros().getTotalCount();
        String outcome = step.failed() > 0
                ? "FAILED in " + step.failed() + " of " + (succeeded + step.failed()) + " requests"
                : succeeded == 0
                        ? "was not reached"
                        : String.format(
                                Locale.ROOT, "ok: %.1f ms", step.micros().getMean() / 1000);
        note("before", "step " + step.name() + " " + outcome);
    }

    private void cost(Node node) {
        Node.Reading reading = node.read();
        String name = server.nodes().size() == 1 ? "cost" : "cost of " + node.name();
        Double cpuSeconds = reading.cpuSeconds();
        Long bytes = reading.residentBytes();
        if (!reading.troubles().isEmpty()) {
            fail(name, "read: " + reading.troubles().get(0));
        } else if (cpuSeconds == null) {
            fail(
                    name,
                    "read: there is no CPU figure; if the endpoint has a counter of CPU seconds, name it in cpu-seconds");
        } else {
            note(
                    name,
                    String.format(
                            Locale.ROOT,
                            "ok: %.2f s of CPU so far, %s",
                            cpuSeconds,
                            bytes == null ? "no figure for memory" : (bytes >> 20) + " MB resident"));
        }
    }

    private void fail(String name, String stepAndCause) {
        passed = false;
        note(name, "FAILED at " + stepAndCause);
    }

    private void note(String name, String outcome) {
        summary.add(String.format("%-10s %s", name, outcome.replaceAll("\\p{Cc}", " ")));
    }
}
