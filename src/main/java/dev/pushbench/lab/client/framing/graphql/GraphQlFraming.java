package dev.pushbench.lab.client.framing.graphql;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.SessionSyntax;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Subscriptions and mutations, as the client of the graphql-ws library sends them. */
@API(status = INTERNAL)
public final class GraphQlFraming implements Framing, SessionSyntax {
    static final String SUBPROTOCOL = "graphql-transport-ws";

    /** The variables and the parameters are JSON objects. */
    record Subscription(
            Template query,
            @Nullable Template variables,
            @Nullable Template connectionParams) {}

    /** The failure marks a result that is a refusal, though it has no errors. */
    record Mutation(Template query, @Nullable Pattern failure) {}

    @Override
    public String name() {
        return "graphql-ws";
    }

    @Override
    public List<String> sessionKeys() {
        return List.of("query", "variables", "connection-params");
    }

    @Override
    public SessionSyntax.Session readSession(TargetSection section, Template host) {
        return SessionSyntax.Session.of(
                SUBPROTOCOL,
                new Subscription(
                        query(section), section.jsonObject("variables"), section.jsonObject("connection-params")));
    }

    @Override
    public List<String> publishKeys() {
        return List.of("query", "variables", "failure");
    }

    @Override
    public Publish readPublish(TargetSection section) {
        if (section.mentionsMessage("query")) {
            throw section.error("query", "put ${message} under 'variables', and name that variable here");
        }
        Mutation mutation = new Mutation(query(section), section.pattern("failure"));
        return new Publish(section.jsonObjectWithMessage("variables"), mutation, true);
    }

    private static Template query(TargetSection section) {
        Template query = section.text("query");
        // An operation that is not quoted may be read as a mapping, and so become JSON.
        if (!query.render(name -> "0").matches("(?s)(?!\\{\").*\\{.*\\}.*")) {
            throw section.error("query", "write a GraphQL operation in 'single quotes', as in 'subscription { news }'");
        }
        return query;
    }

    @Override
    public boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        return layer.settings() instanceof Subscription settings
                && Template.anyUses(Variables.TOPIC, settings.query, settings.variables)
                && !Template.anyUses(Variables.TOPIC, settings.connectionParams)
                && socket.openingStepsWith(Variables.TOPIC) == 0;
    }

    @Override
    public boolean echoes() {
        return true;
    }

    @Override
    public Codecs forClient(FramingClient client) {
        return context -> new GraphQlCodec(client, context);
    }
}
