package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Transport;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The members and topics that a run's scenario calls for. */
final class Cast {
    /** Those that the plan counts as clients. */
    final List<Member> clients = new ArrayList<>();

    /** Those that are there to publish: a broadcast's backend, or the devices in iot. */
    final List<Member> sources = new ArrayList<>();

    final List<Topic> topics = new ArrayList<>();

    private final Stage stage;
    private final RunSpec spec;
    private final SplittableRandom pollPhases;
    private final String topicPrefix =
            "pb" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    private int publisherCount;

    Cast(Stage stage) {
        this.stage = stage;
        this.spec = stage.spec;
        this.pollPhases = new SplittableRandom(((long) spec.settings().count(Setting.SEED) << 16) + spec.repeat());
        switch (spec.scenario()) {
            case BROADCAST -> broadcast();
            case CHAT -> rooms(Math.max(1, spec.clients()));
            case ROOMS -> rooms(spec.settings().count(Setting.ROOM_SIZE));
            case IOT -> IntStream.range(0, spec.clients()).forEach(this::pair);
            case ECHO -> IntStream.range(0, spec.clients()).forEach(i -> echoer(steady((double) i / spec.clients())));
            case CONNECTIONS -> IntStream.range(0, spec.subscribers()).forEach(i -> echoer(Schedule.once()));
        }
    }

    List<Member> everyone() {
        return Stream.concat(clients.stream(), sources.stream()).toList();
    }

    private void broadcast() {
        EventLoop backendLoop = stage.loops.next();
        Publisher backend = publisher(backendLoop, steady(0));
        Topic topic = topic(List.of(backend), false);
        Sender socket = backend.sendThrough(clientsOn(backendLoop).publisher(Transport.WS, topic.name, backend));
        sources.add(new Member(stage, backendLoop, List.of(socket), backend, null));
        for (int i = 0; i < spec.clients(); i++) {
            EventLoop loop = stage.loops.next();
            Subscriber subscriber = topic.addSubscriber(loop, null);
            clients.add(new Member(stage, loop, List.of(subscription(loop, topic, subscriber)), null, subscriber));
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
        List<Connection> connections = spec.transport() == Transport.WS
                ? List.of(publisher.sendThrough(clientsOn(loop).socket(topic.name, subscriber, publisher)))
                : List.of(subscription(loop, topic, subscriber), outlet(loop, topic, publisher));
        return new Member(stage, loop, connections, publisher, subscriber);
    }

    private void pair(int index) {
        EventLoop deviceLoop = stage.loops.next();
        EventLoop clientLoop = stage.loops.next();
        Publisher device = publisher(deviceLoop, steady((double) index / spec.clients()));
        Topic readings = topic(List.of(device), false);
        List<Connection> deviceSide = new ArrayList<>(List.of(outlet(deviceLoop, readings, device)));
        List<Connection> clientSide = new ArrayList<>();
        Publisher answerer = null;
        Subscriber answered = null;
        if (spec.settings().flag(Setting.ANSWERS)) {
            answerer = publisher(clientLoop, device.schedule);
            Topic answers = topic(List.of(answerer), true);
            answered = answers.addSubscriber(deviceLoop, null);
            clientSide.add(outlet(clientLoop, answers, answerer));
            deviceSide.add(subscription(deviceLoop, answers, answered));
        }
        Subscriber subscriber = readings.addSubscriber(clientLoop, answerer);
        clientSide.add(subscription(clientLoop, readings, subscriber));
        sources.add(new Member(stage, deviceLoop, deviceSide, device, answered));
        clients.add(new Member(stage, clientLoop, clientSide, null, subscriber));
    }

    private void echoer(Schedule schedule) {
        EventLoop loop = stage.loops.next();
        Publisher publisher = publisher(loop, schedule);
        Subscriber subscriber = topic(List.of(publisher), false).addSubscriber(loop, null);
        Sender socket = publisher.sendThrough(clientsOn(loop).echo(spec.transport(), subscriber, publisher));
        clients.add(new Member(stage, loop, List.of(socket), publisher, subscriber));
    }

    private Schedule steady(double phase) {
        return Schedule.steady(spec.settings().number(Setting.RATE), phase, spec.loadTime());
    }

    private Publisher publisher(EventLoop loop, Schedule schedule) {
        return new Publisher(stage, loop, publisherCount++, schedule);
    }

    private Topic topic(List<Publisher> publishers, boolean answers) {
        Topic topic = new Topic(stage, topicPrefix + "-" + topics.size(), publishers, answers);
        topics.add(topic);
        return topic;
    }

    private Connection subscription(EventLoop loop, Topic topic, Subscriber subscriber) {
        Duration interval = spec.settings().time(Setting.POLL_INTERVAL);
        return clientsOn(loop).subscriber(spec.transport(), topic.name, subscriber, interval, pollPhases.nextDouble());
    }

    private Connection outlet(EventLoop loop, Topic topic, Publisher publisher) {
        return publisher.sendThrough(clientsOn(loop).publisher(spec.transport(), topic.name, publisher));
    }

    private Clients clientsOn(EventLoop loop) {
        return new Clients(stage.site, loop, stage.traffic);
    }
}
