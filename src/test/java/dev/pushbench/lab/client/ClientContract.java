package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.target.Server;
import dev.pushbench.rtc.Reliability;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** What a client of any transport and any framing must do, tried against a real server. */
final class ClientContract {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String PROBE = "[probe]";

    /** A poll's reply is handed over whole, so messages are found by their brackets. */
    private static final Pattern MESSAGE = Pattern.compile("\\[(probe|m-[^]]*)]");

    private final TransportTraits transport;
    private final EventLoop loop;
    private final Site site;
    private final List<Connection> connections = new ArrayList<>();

    private ClientContract(Server server, TransportTraits transport, EventLoop loop) {
        this.transport = transport;
        this.loop = loop;
        this.site =
                new Site(server.target(), server.variables(), ClientOptions.resuming(PATIENCE, Duration.ofMillis(20)));
    }

    static Stream<DynamicTest> tests(Supplier<Server> server, TransportTraits transport, EventLoop loop) {
        Map<String, Consumer<ClientContract>> rules = new LinkedHashMap<>();
        rules.put(
                "delivers each message whole, once, in any promised order and only on its topic",
                ClientContract::delivers);
        rules.put("is silent once it is closed", ClientContract::isSilentOnceClosed);
        if (transport.can(Capability.SHAPING)) {
            rules.put("reports a cut, and reconnects", ClientContract::reconnects);
        }
        return rules.entrySet().stream()
                .map(rule -> DynamicTest.dynamicTest(transport.name() + " " + rule.getKey(), () -> {
                    ClientContract contract = new ClientContract(server.get(), transport, loop);
                    try {
                        rule.getValue().accept(contract);
                    } finally {
                        loop.submit(() -> contract.connections.forEach(Connection::close))
                                .sync();
                    }
                }));
    }

    private void delivers() {
        Client subscriber = subscriber(1);
        Client other = subscriber(2);
        Client publisher = publisherTo(1, subscriber);
        Client otherPublisher = publisherTo(2, other);
        Reliability promise = transport.promise(Reliability.RELIABLE);
        List<String> messages = Stream.concat(
                        Stream.of(
                                "m-" + "x".repeat(promise == Reliability.UNRELIABLE ? 1000 : 100_000), "m-größe-€-😀"),
                        IntStream.range(0, 20).mapToObj(n -> "m-" + n))
                .toList();

        messages.forEach(message -> publisher.publish("[" + message + "]"));
        otherPublisher.publish("[m-other]");

        until(() -> subscriber.messages.size() >= messages.size() && !other.messages.isEmpty());
        until(() -> publisher.receipts.get() >= publisher.sent.get());
        assertThat(subscriber.messages).containsExactlyInAnyOrderElementsOf(messages);
        if (promise == Reliability.RELIABLE) {
            assertThat(subscriber.messages).isEqualTo(messages);
        }
        assertThat(other.messages).containsExactly("m-other");
        assertThat(publisher.receipts).as("one receipt for each").hasValue(publisher.sent.get());
        assertThat(List.of(subscriber.troubles, publisher.troubles)).allMatch(List::isEmpty);
    }

    private void isSilentOnceClosed() {
        Client leaving = subscriber(1);
        Client staying = subscriber(1);
        Client publisher = publisherTo(1, leaving, staying);

        loop.submit(leaving.connection::close).syncUninterruptibly();
        publisher.publish("[m-late]");

        until(() -> !staying.messages.isEmpty());
        assertThat(leaving.messages).isEmpty();
        assertThat(leaving.troubles).isEmpty();
    }

    private void reconnects() {
        Client subscriber = subscriber(1);
        Client publisher = publisherTo(1, subscriber);

        // A poll that is cut between two requests, or before its answer, simply asks again.
        boolean noticesAtOnce = !transport.can(Capability.POLLING);
        loop.submit(() -> {
                    subscriber.link.cut();
                    subscriber.probed = false;
                })
                .syncUninterruptibly();
        publisher.probe(subscriber);
        publisher.publish("[m-again]");

        until(() -> !subscriber.messages.isEmpty());
        assertThat(subscriber.messages).containsExactly("m-again");
        if (noticesAtOnce) {
            assertThat(subscriber.troubles).containsExactly("the lab cut the connection");
        }
    }

    private Client subscriber(int topic) {
        Client client = new Client();
        client.open(client.clients.subscriber(transport, site.topic(topic), client, Duration.ofMillis(20), 0));
        return client;
    }

    private Client publisherTo(int topic, Client... subscribers) {
        Client client = new Client();
        client.open(client.clients.publisher(transport, site.topic(topic), client));
        client.probe(subscribers);
        return client;
    }

    private static void until(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE)
                .until(condition);
    }

    private final class Client implements Inbox, Receipts {
        final NetworkLink link = new NetworkLink(Distance.NONE, false);
        final Clients clients =
                new Clients(site, connections.size() + 1, loop, new Traffic(), RecoveryListener.IGNORED, link);
        final List<String> messages = new CopyOnWriteArrayList<>();
        final List<String> troubles = new CopyOnWriteArrayList<>();
        final AtomicInteger sent = new AtomicInteger();
        final AtomicInteger receipts = new AtomicInteger();
        volatile boolean probed;
        Connection connection;

        void open(Connection connection) {
            this.connection = connection;
            connections.add(connection);
            assertThat(CompletableFuture.supplyAsync(connection::open, loop).thenCompose(opening -> opening))
                    .succeedsWithin(PATIENCE);
        }

        void publish(String message) {
            Sender sender = (Sender) connection;
            until(() -> loop.submit(() -> {
                        boolean ready = sender.isReady();
                        if (ready) {
                            sender.send(message.getBytes(UTF_8), sent.getAndIncrement());
                            sender.flush();
                        }
                        return ready;
                    })
                    .get());
        }

        /** Not every protocol confirms a subscription. */
        void probe(Client... subscribers) {
            until(() -> {
                publish(PROBE);
                return Stream.of(subscribers).allMatch(subscriber -> subscriber.probed);
            });
        }

        @Override
        public int receive(byte[] bytes, int from, int to) {
            List<String> found = MESSAGE.matcher(new String(bytes, from, to - from, UTF_8))
                    .results()
                    .map(match -> match.group(1))
                    .toList();
            probed |= found.contains("probe");
            found.stream().filter(message -> !message.equals("probe")).forEach(messages::add);
            return found.size();
        }

        @Override
        public void gap(long missed) {}

        @Override
        public void broke(String cause) {
            troubles.add(cause);
        }

        @Override
        public void acknowledged(int ticket) {
            receipts.incrementAndGet();
        }

        @Override
        public void carried(int ticket) {
            receipts.incrementAndGet();
        }

        @Override
        public void refused(int ticket, String cause) {
            troubles.add(cause);
        }

        @Override
        public void unanswered(int ticket, String cause) {
            troubles.add(cause);
        }

        @Override
        public void senderBroke(String cause) {
            troubles.add(cause);
        }

        @Override
        public void senderReady() {}
    }
}
