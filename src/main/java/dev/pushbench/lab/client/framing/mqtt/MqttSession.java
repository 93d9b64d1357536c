package dev.pushbench.lab.client.framing.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttReasonCodes;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One client's identity at the broker, and what the broker keeps for it between connections. */
final class MqttSession {

    private final MqttSettings settings;
    private final Variables variables;

    /** One that only publishes has nothing to come back to. */
    private final boolean persistent;

    private @Nullable String clientId;
    private boolean subscribed;

    MqttSession(FramingClient client) {
        this.settings = client.settings(MqttSettings.class);
        this.variables = client.variables();
        this.persistent = client.subscribes() && !settings.cleanSession();
    }

    MqttMessage connect() {
        if (clientId == null || !persistent) {
            clientId = settings.clientId() == null
                    ? "pb"
                            + HexFormat.of()
                                    .toHexDigits(ThreadLocalRandom.current().nextLong())
                    : MqttText.STRING.render(settings.clientId(), "client-id", variables);
        }
        // Only version 5 can begin afresh and still have the session kept.
        boolean afresh = !persistent || (settings.isVersion5() && !subscribed);
        MqttMessageBuilders.ConnectBuilder connect = MqttMessageBuilders.connect()
                .protocolVersion(settings.version())
                .clientId(clientId)
                .cleanSession(afresh)
                .keepAlive((int) settings.keepAlive().toSeconds())
                .properties(expiry(settings.sessionExpiry()));
        if (settings.username() != null) {
            connect.username(MqttText.STRING.render(settings.username(), "username", variables));
        }
        if (settings.password() != null) {
            connect.password(MqttText.STRING
                    .render(settings.password(), "password", variables)
                    .getBytes(UTF_8));
        }
        return connect.build();
    }

    /** In version 5 it also ends the session, so that a run leaves nothing behind. */
    MqttMessage disconnect() {
        return MqttMessageBuilders.disconnect()
                .reasonCode(MqttReasonCodes.Disconnect.NORMAL_DISCONNECT.byteValue())
                .properties(expiry(Duration.ZERO))
                .build();
    }

    private MqttProperties expiry(Duration time) {
        MqttProperties properties = new MqttProperties();
        if (persistent && settings.isVersion5()) {
            properties.add(
                    new MqttProperties.IntegerProperty(MqttProperties.SESSION_EXPIRY_INTERVAL, (int) time.toSeconds()));
        }
        return properties;
    }

    /** Whether the broker should still have the client's subscription. */
    boolean isSubscribed() {
        return subscribed;
    }

    void setSubscribed(boolean subscribed) {
        this.subscribed = subscribed && persistent;
    }
}
