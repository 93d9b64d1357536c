package dev.pushbench.lab.client.framing.mqtt;

import dev.pushbench.lab.targetfile.Template;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a target file says under {@code mqtt}.
 *
 * @param clientId null for one that is made up
 * @param keepAlive in whole seconds; zero for no pings
 * @param cleanSession false if a subscriber's session is to outlast its connection
 */
record MqttSettings(
        Template topic,
        MqttVersion version,
        MqttQoS qos,
        @Nullable Template clientId,
        @Nullable Template username,
        @Nullable Template password,
        Duration keepAlive,
        boolean cleanSession,
        Duration sessionExpiry) {

    record Publish(Template topic, MqttQoS qos) {}

    boolean isVersion5() {
        return version == MqttVersion.MQTT_5;
    }
}
