package dev.pushbench.lab.client.framing.mqtt;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.framing.Acknowledgements;
import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.FrameListener;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.SilenceWatch;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttConnAckVariableHeader;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttReasonCodes;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One MQTT connection. */
final class MqttCodec implements FrameCodec {

    /** No publish goes out before the subscription is answered, so their ids cannot clash. */
    private static final int SUBSCRIBE_ID = 1;

    private final FramingClient client;
    private final MqttSettings settings;
    private final MqttSettings.@Nullable Publish publishing;
    private final MqttSession session;
    private final FramingContext context;
    private final MqttPackets packets;
    private @Nullable MqttMessageType awaited = MqttMessageType.CONNACK;
    private String publishTopic = "";

    MqttCodec(FramingClient client, MqttSession session, FramingContext context) {
        this.client = client;
        this.settings = client.settings(MqttSettings.class);
        this.publishing = client.publishing(MqttSettings.Publish.class).orElse(null);
        this.session = session;
        this.context = context;
        this.packets = new MqttPackets(context.budget(), this::packet);
    }

    @Override
    public void start() {
        if (publishing != null) {
            publishTopic = MqttText.TOPIC.render(publishing.topic(), "topic", client.variables());
        }
        send(session.connect());
    }

    @Override
    public Optional<String> awaited() {
        return Optional.ofNullable(awaited).map(type -> "MQTT's " + type);
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        packets.feed(bytes, from, to);
    }

    private void packet(MqttMessage packet, byte[] bytes, int from, int to) {
        MqttMessageType type = packet.fixedHeader().messageType();
        if (packet instanceof MqttPublishMessage message && awaited != MqttMessageType.CONNACK) {
            deliver(message, bytes, from, to);
        } else if (packet instanceof MqttConnAckMessage answer && awaited == type) {
            connected(answer.variableHeader());
        } else if (packet instanceof MqttSubAckMessage answer && awaited == type) {
            subscribed(answer);
        } else if (type == MqttMessageType.PUBACK) {
            answered((MqttMessageIdVariableHeader) packet.variableHeader());
        } else if (packet.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader reason
                && type == MqttMessageType.DISCONNECT) {
            throw new LabException("the server ended the MQTT session with "
                    + describe(reason.reasonCode(), MqttReasonCodes.Disconnect::valueOf, reason.properties()));
        } else if (type == MqttMessageType.PINGRESP || (type == MqttMessageType.SUBACK && awaited == null)) {
            context.above().control(bytes, from, to);
        } else {
            throw new LabException("the server sent an MQTT " + type + " that the client had not asked for");
        }
    }

    private void deliver(MqttPublishMessage message, byte[] bytes, int from, int to) {
        MqttFixedHeader header = message.fixedHeader();
        if (header.qosLevel() == MqttQoS.EXACTLY_ONCE) {
            throw new LabException("the server sent a message with QoS 2, which the client had not asked for");
        }
        // A retained message is the answer to subscribing, and would come once more after each reconnect.
        if (!header.isRetain()) {
            context.above().message(bytes, from, to, to - message.payload().readableBytes(), to);
        }
        if (header.qosLevel() == MqttQoS.AT_LEAST_ONCE) {
            send(MqttMessageBuilders.pubAck()
                    .packetId(message.variableHeader().packetId())
                    .build());
        }
    }

    private void connected(MqttConnAckVariableHeader answer) {
        MqttProperties terms = answer.properties();
        if (answer.connectReturnCode() != MqttConnectReturnCode.CONNECTION_ACCEPTED) {
            throw new LabException("the server refused the MQTT connection with "
                    + describe(answer.connectReturnCode().byteValue(), MqttConnectReturnCode::valueOf, terms));
        }
        if (publishing != null && publishing.qos().value() > number(terms, MqttProperties.MAXIMUM_QOS, 2)) {
            throw new LabException("the server takes messages only with QoS 0");
        }
        client.acknowledgements().limitTo(number(terms, MqttProperties.RECEIVE_MAXIMUM, Acknowledgements.LAST_ID));
        keepAlive(Duration.ofSeconds(number(terms, MqttProperties.SERVER_KEEP_ALIVE, (int)
                settings.keepAlive().toSeconds())));
        if (!client.subscribes() || (session.isSubscribed() && answer.isSessionPresent())) {
            open();
            return;
        }
        if (session.isSubscribed()) {
            // The broker has said that it lost the session, and with it all that waited there.
            context.above().gap(FrameListener.UNCOUNTED);
            session.setSubscribed(false);
        }
        awaited = MqttMessageType.SUBACK;
        MqttMessageBuilders.SubscribeBuilder subscribe =
                MqttMessageBuilders.subscribe().messageId(SUBSCRIBE_ID);
        Stream.concat(Stream.of(client.variables()), client.moreTopics().stream())
                .forEach(topic -> subscribe.addSubscription(
                        settings.qos(), MqttText.FILTER.render(settings.topic(), "topic", topic)));
        send(subscribe.build());
    }

    private static int number(MqttProperties properties, int id, int usual) {
        return properties.getProperty(id) instanceof MqttProperties.IntegerProperty number ? number.value() : usual;
    }

    private void keepAlive(Duration interval) {
        if (!interval.isZero()) {
            // A little early, since a timer is only ever late.
            context.below().every(interval.minus(interval.dividedBy(10)), () -> send(MqttMessage.PINGREQ));
            SilenceWatch.start(context.below(), interval, "it was sent an MQTT ping");
        }
    }

    private void subscribed(MqttSubAckMessage answer) {
        List<Integer> codes = answer.payload().reasonCodes();
        int asked = 1 + client.moreTopics().size();
        if (codes.size() != asked) {
            throw new LabException("the server sent " + codes.size() + " answers to "
                    + (asked == 1 ? "one MQTT subscription" : asked + " MQTT subscriptions"));
        }
        int code = Collections.max(codes);
        if (code >= MqttReasons.FIRST_FAILURE) {
            throw new LabException("the server refused the MQTT subscription with "
                    + describe(
                            code,
                            MqttReasonCodes.SubAck::valueOf,
                            answer.idAndPropertiesVariableHeader().properties()));
        }
        if (Collections.min(codes) < settings.qos().value()) {
            throw new LabException("the server granted the MQTT subscription only with QoS 0");
        }
        session.setSubscribed(true);
        open();
    }

    private void open() {
        awaited = null;
        context.opened().run();
    }

    private void answered(MqttMessageIdVariableHeader answer) {
        if (answer instanceof MqttPubReplyMessageVariableHeader reply
                && Byte.toUnsignedInt(reply.reasonCode()) >= MqttReasons.FIRST_FAILURE) {
            client.acknowledgements()
                    .refused(
                            answer.messageId(),
                            "the server answered "
                                    + describe(
                                            reply.reasonCode(), MqttReasonCodes.PubAck::valueOf, reply.properties()));
        } else {
            client.acknowledgements().accepted(answer.messageId());
        }
    }

    private String describe(int code, Function<Byte, Enum<?>> names, MqttProperties properties) {
        return MqttReasons.describe(code & 0xFF, names, properties, client.errors());
    }

    @Override
    public ByteBuf publish(ByteBuf body, int id) {
        return packets.encode(new MqttPublishMessage(
                new MqttFixedHeader(
                        MqttMessageType.PUBLISH,
                        false,
                        requireNonNull(publishing).qos(),
                        false,
                        0),
                new MqttPublishVariableHeader(publishTopic, id),
                body));
    }

    @Override
    public void leave() {
        send(session.disconnect());
    }

    private void send(MqttMessage packet) {
        context.below().send(packets.encode(packet));
    }

    @Override
    public void release() {
        packets.release();
    }
}
