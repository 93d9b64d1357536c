package dev.pushbench.lab.client.framing.mqtt;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.SessionSyntax;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** MQTT 3.1.1 and 5, with QoS 0 and 1. */
@API(status = INTERNAL)
public final class MqttFraming implements Framing, SessionSyntax {

    /** As MQTT.js has it. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(60);

    private static final Duration SESSION_EXPIRY = Duration.ofMinutes(10);

    @Override
    public String name() {
        return "mqtt";
    }

    @Override
    public boolean isBinary() {
        return true;
    }

    @Override
    public Optional<String> describe(String subprotocol, byte[] frame, UnaryOperator<String> hideSecrets) {
        return subprotocol.startsWith(name()) ? MqttTranscript.describe(frame, hideSecrets) : Optional.empty();
    }

    @Override
    public Codecs forClient(FramingClient client) {
        MqttSession session = new MqttSession(client);
        return context -> new MqttCodec(client, session, context);
    }

    @Override
    public boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        return layer.settings() instanceof MqttSettings settings
                && settings.topic().uses(Variables.TOPIC)
                && socket.openingStepsWith(Variables.TOPIC) == 0
                && Stream.of(settings.username(), settings.password())
                        .noneMatch(text -> text != null && text.uses(Variables.TOPIC));
    }

    @Override
    public List<String> sessionKeys() {
        return List.of(
                "topic",
                "version",
                "qos",
                "client-id",
                "username",
                "password",
                "keep-alive",
                "clean-session",
                "session-expiry");
    }

    @Override
    public Session readSession(TargetSection section, Template host) {
        boolean version5 = section.choice("version", List.of("3.1.1", "5")).equals("5");
        boolean cleanSession = section.flag("clean-session", true);
        if (section.has("session-expiry") && (cleanSession || !version5)) {
            throw section.error("session-expiry", "it needs 'version: 5' and 'clean-session: false'");
        }
        if (section.has("password") && !section.has("username") && !version5) {
            throw section.error("password", "MQTT 3.1.1 needs a 'username' with it");
        }
        return Session.of(
                name(),
                new MqttSettings(
                        MqttText.FILTER.read(section, "topic"),
                        version5 ? MqttVersion.MQTT_5 : MqttVersion.MQTT_3_1_1,
                        qos(section),
                        section.has("client-id") ? MqttText.STRING.read(section, "client-id") : null,
                        section.has("username") ? MqttText.STRING.read(section, "username") : null,
                        section.secret("password"),
                        seconds(section, "keep-alive", "0s", "18h", KEEP_ALIVE),
                        cleanSession,
                        seconds(section, "session-expiry", "1s", "24h", SESSION_EXPIRY)));
    }

    private static Duration seconds(TargetSection section, String key, String least, String most, Duration usual) {
        Duration time = section.has(key) ? section.time(key, least, most) : usual;
        if (time.toNanosPart() != 0) {
            throw section.error(key, "MQTT counts it in whole seconds");
        }
        return time;
    }

    private static MqttQoS qos(TargetSection section) {
        return MqttQoS.valueOf(Integer.parseInt(section.choice("qos", List.of("0", "1"))));
    }

    @Override
    public List<String> publishKeys() {
        return List.of("topic", "qos", "json", "body");
    }

    @Override
    public Publish readPublish(TargetSection section) {
        MqttSettings.Publish settings = new MqttSettings.Publish(MqttText.TOPIC.read(section, "topic"), qos(section));
        return new Publish(section.body().template(), settings, settings.qos() == MqttQoS.AT_LEAST_ONCE);
    }
}
