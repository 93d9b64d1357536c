package dev.pushbench.lab.client.framing.centrifugo;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.SessionSyntax;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import tools.jackson.databind.json.JsonMapper;

/** Centrifugo's two-way JSON protocol, with tokens and recovery. */
@API(status = INTERNAL)
public final class CentrifugoFraming implements Framing, SessionSyntax {

    @Override
    public String name() {
        return "centrifugo";
    }

    @Override
    public Codecs forClient(FramingClient client) {
        List<StreamPosition> positions = Stream.generate(StreamPosition::new)
                .limit(client.subscribes() ? client.allTopics().size() : 0)
                .toList();
        return context -> new CentrifugoCodec(client, positions, context);
    }

    @Override
    public boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        // A subscription's token is good for one channel.
        return layer.settings() instanceof CentrifugoSettings settings
                && settings.channel().uses(Variables.TOPIC)
                && settings.subscriptionToken() == null
                && !Template.anyUses(Variables.TOPIC, settings.token(), settings.hmacSecret(), settings.user())
                && socket.openingStepsWith(Variables.TOPIC) == 0;
    }

    @Override
    public List<String> sessionKeys() {
        return List.of("channel", "token", "hmac-secret", "user", "subscription-token", "recover");
    }

    @Override
    public Session readSession(TargetSection section, Template host) {
        boolean signs = section.oneOf("token", "hmac-secret").equals(Optional.of("hmac-secret"));
        if (section.has("user") && !signs) {
            throw section.error("user", "it needs 'hmac-secret', since a token names its own user");
        }
        return Session.of(
                null,
                new CentrifugoSettings(
                        CentrifugoSettings.NOT_EMPTY.read(section, "channel"),
                        section.secret("token"),
                        section.secret("hmac-secret"),
                        section.has("user") ? section.line("user") : null,
                        section.secret("subscription-token"),
                        section.flag("recover", true)));
    }

    @Override
    public List<String> publishKeys() {
        return List.of("channel", "json");
    }

    @Override
    public Publish readPublish(TargetSection section) {
        Template body = section.body().template();
        // The data must be JSON, so a bare message goes as a string.
        Template data = section.has("json")
                ? body
                : Template.literal("\"")
                        .plus(body.escaped(text -> text, CentrifugoFraming::inString))
                        .plus("\"");
        return new Publish(
                data, new CentrifugoSettings.Publish(CentrifugoSettings.NOT_EMPTY.read(section, "channel")), true);
    }

    private static String inString(String text) {
        String quoted = JsonMapper.shared().writeValueAsString(text);
        return quoted.substring(1, quoted.length() - 1);
    }
}
