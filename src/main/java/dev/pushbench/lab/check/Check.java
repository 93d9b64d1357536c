package dev.pushbench.lab.check;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Terms;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.target.Node;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Sends one message over each of a target's transports and echo routes, and reads its cost once. */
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
        this.site = new Site(server.target(), server.variables(), Terms.resuming(patience, RECONNECT_DELAY));
    }

    /** Prints each exchange and then a summary, and returns whether everything worked. */
    public static boolean passes(Server server, Duration patience, Consumer<String> out) {
        try (Loops loops = new Loops(1)) {
            return new Check(server, patience, out, loops.next()).all();
        }
    }

    private boolean all() {
        Protocol protocol = site.protocol();
        for (Transport transport : Transport.overTcp()) {
            String topic = site.topic(summary.size());
            if (protocol.offers(transport)) {
                attempt(transport.label(), (clients, trial) -> roundTrip(transport, topic, clients, trial));
            } else {
                note(transport.label(), "n/a");
            }
        }
        for (Transport transport : List.of(Transport.WS, Transport.POLL)) {
            if (protocol.echoes(transport)) {
                attempt(transport == Transport.WS ? "ws echo" : "http echo", (clients, trial) -> {
                    Sender echo = clients.echo(transport, site.topic(summary.size()), trial, trial);
                    trial.open("connect", echo);
                    trial.exchange(echo);
                });
            }
        }
        server.nodes().forEach(this::cost);
        if (server.nodes().isEmpty()) {
            note("cost", "n/a: the file has no command, pid or prometheus");
        }
        out.accept("");
        summary.forEach(out);
        return passed;
    }

    private void roundTrip(Transport transport, String topic, Clients clients, Trial trial) {
        trial.open("subscribe", clients.subscriber(transport, topic, trial, POLL_INTERVAL, 0));
        Sender publisher = clients.another(++clientCount).publisher(transport, topic, trial);
        trial.open("connect the publisher", publisher);
        trial.exchange(publisher);
    }

    private void attempt(String name, BiConsumer<Clients, Trial> steps) {
        out.accept("");
        out.accept(name);
        Transcript transcript = new Transcript(server.target().secrets(), line -> out.accept("  " + line));
        try (Trial trial = new Trial(loop, patience)) {
            try {
                steps.accept(new Clients(site, ++clientCount, loop, trial, transcript), trial);
            } finally {
                transcript.stop();
            }
            note(name, "ok");
        } catch (LabException e) {
            fail(name, server.target().secrets().hide(LabException.describe(e)));
        }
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
        summary.add(String.format("%-10s %s", name, outcome));
    }
}
