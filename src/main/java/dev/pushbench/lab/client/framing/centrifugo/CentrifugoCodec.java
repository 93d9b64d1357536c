package dev.pushbench.lab.client.framing.centrifugo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.SilenceWatch;
import dev.pushbench.lab.measure.ByteSearch;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One connection to Centrifugo. A frame holds one or more replies, each on a line. */
final class CentrifugoCodec implements FrameCodec {

    /** Publishes have the ids above it. Small ones are left to the commands of a file's own script. */
    private static final int PUBLISH_IDS = 1_000_000;

    /** That of the first channel. The others count down from below that of connecting. */
    private static final int SUBSCRIBE_ID = PUBLISH_IDS - 1;

    private static final int CONNECT_ID = PUBLISH_IDS - 2;

    /** The broker may have failed after it took the publication. */
    private static final int INTERNAL_ERROR = 100;

    /** The server has noticed that the client missed something, and wants it to subscribe again. */
    private static final int INSUFFICIENT_STATE = 2500;

    private final FramingClient client;
    private final CentrifugoSettings settings;
    private final List<StreamPosition> positions;
    private final FramingContext context;
    private final Map<String, Channel> channels = new LinkedHashMap<>(2);
    private final Set<Channel> unconfirmed = new HashSet<>(2);
    private String publishChannel = "";
    private boolean connected;
    private boolean open;
    private boolean wantsPong;

    private record Channel(String name, int subscribeId, StreamPosition position) {}

    /** Takes a position for each topic that it subscribes to. */
    CentrifugoCodec(FramingClient client, List<StreamPosition> positions, FramingContext context) {
        this.client = client;
        this.settings = client.settings(CentrifugoSettings.class);
        this.positions = positions;
        this.context = context;
    }

    @Override
    public void start() {
        client.publishing(CentrifugoSettings.Publish.class)
                .ifPresent(publish ->
                        publishChannel = JsonMapper.shared().writeValueAsString(render(publish.channel(), "channel")));
        ObjectNode connect = JsonMapper.shared().createObjectNode().put("name", "pushbench");
        if (settings.token() != null) {
            connect.put("token", render(settings.token(), "token"));
        } else if (settings.hmacSecret() != null) {
            String user = settings.user() == null
                    ? "pushbench-" + client.variables().get(Variables.CLIENT)
                    : settings.user().render(client.variables());
            connect.put("token", ConnectionToken.sign(user, render(settings.hmacSecret(), "hmac-secret")));
        }
        List<Variables> topics = client.allTopics();
        for (int i = 0; i < positions.size(); i++) {
            String name = CentrifugoSettings.NOT_EMPTY.render(settings.channel(), "channel", topics.get(i));
            Channel channel = new Channel(name, i == 0 ? SUBSCRIBE_ID : CONNECT_ID - i, positions.get(i));
            channels.put(name, channel);
            unconfirmed.add(channel);
            if (channel.position.isServerSide()) {
                channel.position.addTo(connect.withObjectProperty("subs").putObject(name));
            }
        }
        send(CONNECT_ID, "connect", connect);
    }

    private String render(Template value, String key) {
        return CentrifugoSettings.NOT_EMPTY.render(value, key, client.variables());
    }

    @Override
    public Optional<String> awaited() {
        return open ? Optional.empty() : Optional.of("Centrifugo's answer to " + (connected ? "subscribe" : "connect"));
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        int start = from;
        while (start < to && !context.below().isOver()) {
            int end = ByteSearch.either(bytes, start, to, '\n', '\n');
            if (end > start) {
                take(ReplyParser.parse(bytes, start, end), bytes, start, end);
            }
            start = end + 1;
        }
    }

    private void take(Reply reply, byte[] bytes, int from, int to) {
        if (reply instanceof Reply.Pushed push && channels.containsKey(push.channel())) {
            context.above()
                    .message(
                            bytes,
                            from,
                            to,
                            push.publication().from(),
                            push.publication().to());
            requireNonNull(channels.get(push.channel())).position.pass(push.publication());
        } else if (reply instanceof Reply.Other answer && answer.id() > PUBLISH_IDS) {
            client.acknowledgements().accepted((int) (answer.id() - PUBLISH_IDS));
        } else if (reply instanceof Reply.Ping) {
            if (wantsPong) {
                send("{}");
            }
        } else if (reply instanceof Reply.Connected terms && !connected) {
            connected(terms, bytes);
        } else if (reply instanceof Reply.Subscribed answer
                && askedBy(answer.id()).isPresent()) {
            subscribed(askedBy(answer.id()).orElseThrow(), answer.subscription(), false, bytes);
        } else if (reply instanceof Reply.Failure failure
                && (failure.id() >= CONNECT_ID || askedBy(failure.id()).isPresent())) {
            failed(failure);
        } else if (reply instanceof Reply.Unsubscribed notice && channels.containsKey(notice.channel())) {
            if (notice.problem().code() != INSUFFICIENT_STATE) {
                throw new LabException("the server ended the subscription with " + describe(notice.problem()));
            }
            subscribe(requireNonNull(channels.get(notice.channel())));
        } else if (reply instanceof Reply.Disconnected notice) {
            throw new LabException("the server ended the session with " + describe(notice.problem()));
        } else {
            context.above().control(bytes, from, to);
        }
    }

    private void connected(Reply.Connected terms, byte[] bytes) {
        connected = true;
        wantsPong = terms.wantsPong();
        SilenceWatch.start(context.below(), Duration.ofSeconds(terms.pingSeconds()), "it had promised a ping");
        for (Channel channel : channels.values()) {
            Reply.Subscription given = terms.subscriptions().get(channel.name);
            if (given != null) {
                subscribed(channel, given, true, bytes);
            } else {
                subscribe(channel);
            }
        }
        if (channels.isEmpty()) {
            open();
        }
    }

    private Optional<Channel> askedBy(long id) {
        return channels.values().stream()
                .filter(channel -> channel.subscribeId == id)
                .findFirst();
    }

    private void subscribe(Channel channel) {
        ObjectNode request = JsonMapper.shared().createObjectNode().put("channel", channel.name);
        if (settings.subscriptionToken() != null) {
            request.put("token", render(settings.subscriptionToken(), "subscription-token"));
        }
        channel.position.addTo(request);
        send(channel.subscribeId, "subscribe", request);
    }

    private void subscribed(Channel channel, Reply.Subscription subscription, boolean serverSide, byte[] bytes) {
        StreamPosition position = channel.position;
        if (subscription.wasRecovering() && !subscription.recovered()) {
            context.above().gap(position.missedBefore(subscription));
        }
        if (settings.recover()) {
            position.startAt(subscription, serverSide);
        }
        for (Reply.Publication publication : subscription.publications()) {
            if (context.below().isOver()) {
                return;
            }
            context.above().message(bytes, publication.from(), publication.to());
            position.pass(publication);
        }
        unconfirmed.remove(channel);
        open();
    }

    private void open() {
        if (!open && unconfirmed.isEmpty()) {
            open = true;
            context.opened().run();
        }
    }

    private void failed(Reply.Failure failure) {
        String problem = describe(failure.problem());
        int id = (int) (failure.id() - PUBLISH_IDS);
        if (failure.id() <= PUBLISH_IDS) {
            throw new LabException("the server refused the "
                    + (failure.id() == CONNECT_ID ? "connection" : "subscription") + " with " + problem);
        } else if (failure.problem().code() == INTERNAL_ERROR) {
            client.acknowledgements().inDoubt(id, "the server answered " + problem);
        } else {
            client.acknowledgements().refused(id, "the server answered " + problem);
        }
    }

    private String describe(Reply.Problem problem) {
        return "code " + problem.code() + " (" + client.errors().quote(problem.words()) + ")";
    }

    @Override
    public ByteBuf publish(ByteBuf body, int id) {
        byte[] start = ("{\"id\":" + (PUBLISH_IDS + id) + ",\"publish\":{\"channel\":" + publishChannel + ",\"data\":")
                .getBytes(UTF_8);
        byte[] command = Arrays.copyOf(start, start.length + body.readableBytes() + 2);
        int end = command.length - 2;
        body.readBytes(command, start.length, body.readableBytes()).release();
        // A line break would end the command, and in JSON it is only white space.
        for (int at = start.length; (at = ByteSearch.either(command, at, end, '\n', '\n')) < end; at++) {
            command[at] = ' ';
        }
        Arrays.fill(command, end, command.length, (byte) '}');
        return Unpooled.wrappedBuffer(command);
    }

    private void send(int id, String command, ObjectNode request) {
        send("{\"id\":" + id + ",\"" + command + "\":" + request + "}");
    }

    private void send(String text) {
        context.below().send(Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
    }
}
