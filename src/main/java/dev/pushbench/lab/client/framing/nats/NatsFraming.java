package dev.pushbench.lab.client.framing.nats;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.SessionSyntax;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.time.Duration;
import java.util.List;
import org.apiguardian.api.API;

/** Core NATS, as its WebSocket listener speaks it. */
@API(status = INTERNAL)
public final class NatsFraming implements Framing, SessionSyntax {

    /** As nats.js has it. */
    private static final Duration PING_INTERVAL = Duration.ofMinutes(2);

    @Override
    public String name() {
        return "nats";
    }

    @Override
    public boolean isBinary() {
        return true;
    }

    @Override
    public Codecs forClient(FramingClient client) {
        return context -> new NatsCodec(client, context);
    }

    @Override
    public boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        return layer.settings() instanceof NatsSettings settings
                && settings.subject().uses(Variables.TOPIC)
                && socket.openingStepsWith(Variables.TOPIC) == 0
                && !Template.anyUses(
                        Variables.TOPIC, settings.user(), settings.password(), settings.token(), settings.jwt());
    }

    @Override
    public List<String> sessionKeys() {
        return List.of("subject", "user", "password", "token", "jwt", "ping-interval");
    }

    @Override
    public Session readSession(TargetSection section, Template host) {
        if (section.has("password") && !section.has("user")) {
            throw section.error("password", "it needs a 'user'");
        }
        return Session.of(
                null,
                new NatsSettings(
                        NatsSettings.FILTER.read(section, "subject"),
                        section.has("user") ? section.line("user") : null,
                        section.secret("password"),
                        section.secret("token"),
                        section.secret("jwt"),
                        section.has("ping-interval") ? section.time("ping-interval", "100ms", "1h") : PING_INTERVAL));
    }

    @Override
    public List<String> publishKeys() {
        return List.of("subject", "acknowledged", "json", "body");
    }

    @Override
    public Publish readPublish(TargetSection section) {
        NatsSettings.Publish settings = new NatsSettings.Publish(
                NatsSettings.SUBJECT.read(section, "subject"), section.flag("acknowledged", false));
        return new Publish(section.body().template(), settings, settings.acknowledged());
    }
}
