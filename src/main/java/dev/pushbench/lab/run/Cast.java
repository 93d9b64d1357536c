package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.LastMile;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Transport;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members and topics that a run's scenario calls for. */
final class Cast {
    /** Those that the plan counts as clients. */
    final List<Member> clients = new ArrayList<>();

    /** The others: a broadcast's backend, the devices in iot, or the receivers behind a gateway. */
    final List<Member> sources = new ArrayList<>();

    final List<Topic> topics = new ArrayList<>();
    final Ordeals ordeals;

    private final Stage stage;
    private final RunSpec spec;
    private final SplittableRandom pollPhases;
    private int publisherCount;

    Cast(Stage stage) {
        this.stage = stage;
        this.spec = stage.spec;
        this.ordeals = new Ordeals(stage);
        this.pollPhases = new SplittableRandom(((long) spec.settings().count(Setting.SEED) << 16) + spec.repeat());
        switch (spec.scenario()) {
            case BROADCAST -> broadcast();
            case CHAT -> rooms(Math.max(1, spec.clients()));
            case ROOMS -> rooms(spec.settings().count(Setting.ROOM_SIZE));
            case IOT -> IntStream.range(0, spec.clients()).forEach(this::pair);
            case MESH -> new PeerCast(this, stage).mesh();
            case GATEWAY -> new PeerCast(this, stage).gateway(spec.gateway());
            case ECHO -> IntStream.range(0, spec.clients()).forEach(i -> echoer(steady((double) i / spec.clients())));
            case CONNECTIONS -> IntStream.range(0, spec.subscribers()).forEach(i -> echoer(Schedule.once()));
        }
    }

    List<Member> everyone() {
        return Stream.concat(clients.stream(), sources.stream()).toList();
    }

    private void broadcast() {
        EventLoop backendLoop = stage.loops.backend();
        Publisher backend = publisher(backendLoop, steady(0));
        Topic topic = topic(List.of(backend), false);
        Sender socket = backend.sendThrough(nextSource(backendLoop, null).publisher(Transport.WS, topic.name, backend));
        sources.add(new Member(stage, backendLoop, List.of(socket), backend, null));
        for (int i = 0; i < spec.clients(); i++) {
            EventLoop loop = stage.loops.next();
            Ordeals.Seat seat = ordeals.seat(i, loop, topic, null);
            Connection subscription = subscription(nextClient(loop, seat.lastMile()), topic, seat.inbox());
            clients.add(new Member(stage, loop, List.of(subscription), null, seat.subscriber()));
        }
    }

    private void rooms(int roomSize) {
        int rooms = (spec.clients() + roomSize - 1) / roomSize;
        for (int room = 0; room < rooms; room++) {
            int members = Math.min(roomSize, spec.clients() - room * roomSize);
            List<EventLoop> loops =
                    Stream.generate(stage.loops::next).limit(members).toList();
            List<Publisher> speakers = new ArrayList<>();
            for (int seat = 0; seat < members; seat++) {
                // Members take turns within a room, and rooms take turns within that.
                speakers.add(publisher(loops.get(seat), steady((seat + (double) room / rooms) / members)));
            }
            Topic topic = topic(speakers, false);
            for (int seat = 0; seat < members; seat++) {
                clients.add(speaker(loops.get(seat), topic, speakers.get(seat)));
            }
        }
    }

    private Member speaker(EventLoop loop, Topic topic, Publisher publisher) {
        Subscriber subscriber = topic.addSubscriber(loop, null);
        Clients client = nextClient(loop, ordeals.lastMile());
        List<Connection> connections = client.twoWay(spec.transport(), topic.name, subscriber, publisher)
                .map(socket -> List.<Connection>of(publisher.sendThrough(socket)))
                .orElseGet(() -> List.of(subscription(client, topic, subscriber), outlet(client, topic, publisher)));
        return new Member(stage, loop, connections, publisher, subscriber);
    }

    private void pair(int index) {
        EventLoop deviceLoop = stage.loops.next();
        EventLoop clientLoop = stage.loops.next();
        Clients source = nextSource(deviceLoop, ordeals.lastMile());
        Publisher device = publisher(deviceLoop, steady((double) index / spec.clients()));
        Topic readings = topic(List.of(device), false);
        List<Connection> deviceSide = new ArrayList<>(List.of(outlet(source, readings, device)));
        List<Connection> clientSide = new ArrayList<>();
        Publisher answerer = spec.settings().flag(Setting.ANSWERS) ? publisher(clientLoop, device.schedule) : null;
        Ordeals.Seat seat = ordeals.seat(index, clientLoop, readings, answerer);
        Clients client = nextClient(clientLoop, seat.lastMile());
        Subscriber answered = null;
        if (answerer != null) {
            Topic answers = topic(List.of(answerer), true);
            answered = answers.addSubscriber(deviceLoop, null);
            clientSide.add(outlet(client, answers, answerer));
            deviceSide.add(subscription(source, answers, answered));
        }
        clientSide.add(subscription(client, readings, seat.inbox()));
        sources.add(new Member(stage, deviceLoop, deviceSide, device, answered));
        clients.add(new Member(stage, clientLoop, clientSide, null, seat.subscriber()));
    }

    private void echoer(Schedule schedule) {
        EventLoop loop = stage.loops.next();
        Publisher publisher = publisher(loop, schedule);
        Topic own = topic(List.of(publisher), false);
        Subscriber subscriber = own.addSubscriber(loop, null);
        Sender socket = publisher.sendThrough(
                nextClient(loop, ordeals.lastMile()).echo(spec.transport(), own.name, subscriber, publisher));
        clients.add(new Member(stage, loop, List.of(socket), publisher, subscriber));
    }

    Schedule steady(double phase) {
        return Schedule.steady(spec.settings().number(Setting.RATE), phase, spec.loadTime());
    }

    Publisher publisher(EventLoop loop, Schedule schedule) {
        return new Publisher(stage, loop, publisherCount++, schedule);
    }

    Topic topic(List<Publisher> publishers, boolean answers) {
        Topic topic = new Topic(stage, stage.site.topic(topics.size()), publishers, answers);
        topics.add(topic);
        return topic;
    }

    private Connection subscription(Clients client, Topic topic, Inbox inbox) {
        Duration interval = spec.settings().time(Setting.POLL_INTERVAL);
        return client.subscriber(spec.transport(), topic.name, inbox, interval, pollPhases.nextDouble());
    }

    private Connection outlet(Clients client, Topic topic, Publisher publisher) {
        return publisher.sendThrough(client.publisher(spec.transport(), topic.name, publisher));
    }

    private Clients nextClient(EventLoop loop, @Nullable LastMile lastMile) {
        return numbered(clients.size() + 1, loop, lastMile);
    }

    /** Sources are numbered after all the clients. */
    private Clients nextSource(EventLoop loop, @Nullable LastMile lastMile) {
        return numbered(spec.subscribers() + sources.size() + 1, loop, lastMile);
    }

    Clients numbered(int number, EventLoop loop, @Nullable LastMile lastMile) {
        return new Clients(stage.site, number, loop, stage.traffic, stage.recoveries, lastMile);
    }
}
