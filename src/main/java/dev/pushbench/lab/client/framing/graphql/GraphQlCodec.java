package dev.pushbench.lab.client.framing.graphql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.framing.Acknowledgements;
import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.graphql.GraphQlFraming.Mutation;
import dev.pushbench.lab.client.framing.graphql.GraphQlFraming.Subscription;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** One connection, with a subscription for each of its topics. The id of each mutation is that of its publish. */
final class GraphQlCodec implements FrameCodec {
    private static final JsonMapper JSON = new JsonMapper();

    /** The ids of further subscriptions begin with it too, and that of no publish does. */
    private static final String SUBSCRIPTION_ID = "0";

    private static final Pattern PUBLISH_ID = Pattern.compile("[1-9]\\d{0,8}");
    private static final byte[] END = {'}', '}'};

    private final FramingClient client;
    private final FramingContext context;
    private final Subscription subscription;
    private final @Nullable Mutation mutation;
    private boolean connected;

    /** A mutation's frame between its id and its variables. */
    private byte[] operation = {};

    /** A server whose resolver refuses a subscription sends the reason as a result, and then completes it. */
    private @Nullable String lastError;

    GraphQlCodec(FramingClient client, FramingContext context) {
        this.client = client;
        this.context = context;
        this.subscription = client.settings(Subscription.class);
        this.mutation = client.publishing(Mutation.class).orElse(null);
    }

    @Override
    public void start() {
        send("{\"type\":\"connection_init\"" + field("payload", subscription.connectionParams(), client.variables())
                + "}");
    }

    @Override
    public Optional<String> awaited() {
        return connected ? Optional.empty() : Optional.of("connection_ack");
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        ServerMessage message = ServerMessage.parse(bytes, from, to)
                .orElseThrow(() ->
                        new LabException("the server sent a frame that is not graphql-ws: " + quote(bytes, from, to)));
        boolean ofSubscription = message.id().startsWith(SUBSCRIPTION_ID);
        // A mutation's result is an echo, but a subscriber would take it for a second copy of its own message.
        if (message.type().equals("next") && message.hasData() && ofSubscription == client.subscribes()) {
            context.above().message(bytes, from, to, message.dataFrom(), message.dataTo());
        } else {
            context.above().control(bytes, from, to);
        }
        switch (message.type()) {
            case "connection_ack" -> connect();
            case "ping" -> send("{\"type\":\"pong\"}");
            case "pong" -> {}
            case "next", "error", "complete" -> {
                if (ofSubscription) {
                    follow(message);
                } else if (PUBLISH_ID.matcher(message.id()).matches()) {
                    settle(message, bytes, from, to);
                }
            }
            default ->
                throw new LabException("the server sent a message that " + GraphQlFraming.SUBPROTOCOL
                        + " does not have: " + quote(bytes, from, to));
        }
    }

    private void connect() {
        if (connected) {
            return;
        }
        connected = true;
        if (mutation != null && !mutation.query().varies()) {
            operation = operation(mutation);
        }
        // The protocol confirms no subscription; probes show when it has worked.
        forEachSubscription((id, topic) -> send("{\"id\":\"" + id + afterId(subscription.query(), topic)
                + field("variables", subscription.variables(), topic) + "}}"));
        context.opened().run();
    }

    private void forEachSubscription(BiConsumer<String, Variables> action) {
        List<Variables> topics = client.subscribes() ? client.allTopics() : List.of();
        for (int i = 0; i < topics.size(); i++) {
            action.accept(i == 0 ? SUBSCRIPTION_ID : SUBSCRIPTION_ID + "-" + i, topics.get(i));
        }
    }

    private void follow(ServerMessage message) {
        if (message.type().equals("next")) {
            lastError = message.error();
            return;
        }
        String reason = message.type().equals("error") ? message.error() : lastError;
        throw new LabException("the server ended the subscription"
                + (reason == null ? "" : ": " + client.errors().quote(reason)));
    }

    /** The first answer counts, so the {@code complete} after a result is ignored. */
    private void settle(ServerMessage message, byte[] bytes, int from, int to) {
        int id = Integer.parseInt(message.id());
        Acknowledgements publishes = client.acknowledgements();
        Pattern failure = mutation == null ? null : mutation.failure();
        if (message.type().equals("complete")) {
            publishes.inDoubt(id, "the server completed a mutation with no result");
        } else if (message.error() != null) {
            publishes.refused(id, "the mutation failed: " + client.errors().quote(message.error()));
        } else if (!message.hasData()) {
            publishes.refused(id, "the server answered " + quote(bytes, from, to));
        } else if (failure != null
                && failure.matcher(new String(bytes, from, to - from, UTF_8)).find()) {
            publishes.refused(id, "the server answered " + quote(bytes, message.dataFrom(), message.dataTo()));
        } else {
            publishes.accepted(id);
        }
    }

    @Override
    public ByteBuf publish(ByteBuf variables, int id) {
        return Unpooled.wrappedBuffer(
                Unpooled.wrappedBuffer(("{\"id\":\"" + id).getBytes(UTF_8)),
                Unpooled.wrappedBuffer(operation.length > 0 ? operation : operation(requireNonNull(mutation))),
                variables,
                Unpooled.wrappedBuffer(END));
    }

    private byte[] operation(Mutation mutation) {
        return (afterId(mutation.query(), client.variables()) + ",\"variables\":").getBytes(UTF_8);
    }

    @Override
    public void leave() {
        forEachSubscription((id, topic) -> send("{\"id\":\"" + id + "\",\"type\":\"complete\"}"));
    }

    private static String afterId(Template query, Variables variables) {
        return "\",\"type\":\"subscribe\",\"payload\":{\"query\":" + JSON.writeValueAsString(query.render(variables));
    }

    private static String field(String name, @Nullable Template json, Variables variables) {
        return json == null ? "" : ",\"" + name + "\":" + json.render(variables);
    }

    private String quote(byte[] bytes, int from, int to) {
        return client.errors().quote(new String(bytes, from, to - from, UTF_8));
    }

    private void send(String message) {
        context.below().send(Unpooled.copiedBuffer(message, UTF_8));
    }
}
