package dev.pushbench.lab.client.framing.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.SilenceWatch;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One NATS connection. */
final class NatsCodec implements FrameCodec {

    private static final String NO_RIGHT_TO_PUBLISH = "permissions violation for publish";
    private static final byte[] LINE_END = {'\r', '\n'};

    private final FramingClient client;
    private final NatsSettings settings;
    private final NatsSettings.@Nullable Publish publishing;
    private final FramingContext context;
    private final NatsParser parser;
    private NatsParser.@Nullable Operation awaited = NatsParser.Operation.INFO;
    private String publishStart = "";

    NatsCodec(FramingClient client, FramingContext context) {
        this.client = client;
        this.settings = client.settings(NatsSettings.class);
        this.publishing = client.publishing(NatsSettings.Publish.class).orElse(null);
        this.context = context;
        this.parser = new NatsParser(context.budget(), this::operation);
    }

    @Override
    public void start() {
        // The server speaks first.
    }

    @Override
    public Optional<String> awaited() {
        return Optional.ofNullable(awaited).map(operation -> "the NATS server's " + operation);
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        parser.feed(bytes, from, to);
    }

    private void operation(NatsParser.Operation operation, byte[] bytes, int from, int to, int bodyFrom, int bodyTo) {
        switch (operation) {
            case MSG, HMSG -> {
                context.above().message(bytes, from, to, bodyFrom, bodyTo);
                return;
            }
            case OK ->
                client.acknowledgements().accepted(client.acknowledgements().oldest());
            case PING -> send("PONG\r\n");
            case ERR -> error(new String(bytes, bodyFrom, bodyTo - bodyFrom, UTF_8));
            case INFO, PONG -> {
                if (operation == awaited) {
                    advance();
                    return;
                }
            }
        }
        context.above().control(bytes, from, to);
    }

    private void advance() {
        if (awaited == NatsParser.Operation.INFO) {
            awaited = NatsParser.Operation.PONG;
            greet();
        } else {
            awaited = null;
            context.below().every(settings.pingInterval(), () -> send("PING\r\n"));
            SilenceWatch.start(context.below(), settings.pingInterval(), "it was sent a NATS ping");
            context.opened().run();
        }
    }

    /** The server answers in order, so its PONG shows that it has taken the rest. */
    private void greet() {
        Variables variables = client.variables();
        if (publishing != null) {
            publishStart = "PUB " + NatsSettings.SUBJECT.render(publishing.subject(), "subject", variables) + " ";
        }
        ObjectNode options = JsonMapper.shared()
                .createObjectNode()
                .put("verbose", publishing != null && publishing.acknowledged())
                .put("pedantic", false)
                .put("protocol", 1)
                .put("headers", true)
                .put("name", "pushbench");
        put(options, "user", settings.user());
        put(options, "pass", settings.password());
        put(options, "auth_token", settings.token());
        put(options, "jwt", settings.jwt());
        List<Variables> topics = client.subscribes()
                ? Stream.concat(Stream.of(variables), client.moreTopics().stream())
                        .toList()
                : List.of();
        String subscribe = IntStream.range(0, topics.size())
                .mapToObj(i -> "SUB " + NatsSettings.FILTER.render(settings.subject(), "subject", topics.get(i)) + " "
                        + (i + 1) + "\r\n")
                .collect(Collectors.joining());
        send("CONNECT " + options + "\r\n" + subscribe + "PING\r\n");
    }

    private void put(ObjectNode options, String name, @Nullable Template value) {
        if (value != null) {
            options.put(name, value.render(client.variables()));
        }
    }

    /** Without acknowledgements nothing says which message was refused, so then the connection counts as broken. */
    private void error(String words) {
        String cause = "the server sent -ERR " + client.errors().quote(words);
        int oldest = client.acknowledgements().oldest();
        if (oldest == 0 || !words.toLowerCase(Locale.ROOT).contains(NO_RIGHT_TO_PUBLISH)) {
            throw new LabException(cause);
        }
        client.acknowledgements().refused(oldest, cause);
    }

    @Override
    public ByteBuf publish(ByteBuf body, int id) {
        byte[] line = (publishStart + body.readableBytes() + "\r\n").getBytes(UTF_8);
        ByteBuf frame = Unpooled.buffer(line.length + body.readableBytes() + LINE_END.length)
                .writeBytes(line)
                .writeBytes(body)
                .writeBytes(LINE_END);
        body.release();
        return frame;
    }

    private void send(String lines) {
        context.below().send(Unpooled.wrappedBuffer(lines.getBytes(UTF_8)));
    }

    @Override
    public void release() {
        parser.release();
    }
}
