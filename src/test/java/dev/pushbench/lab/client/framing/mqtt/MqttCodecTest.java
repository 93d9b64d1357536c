package dev.pushbench.lab.client.framing.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.framing.FramingFixture;
import dev.pushbench.lab.plan.Transport;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The packets are written out from the standard, in octal, so that Netty's codec is not its own judge. */
class MqttCodecTest extends FramingFixture {
    private static final String ACCEPTED = "\40\2\0\0";
    private static final String ACCEPTED_5 = "\40\3\0\0\0";

    private RawConnection connection;

    /** Returns the client's CONNECT. */
    private String connect() throws Exception {
        connection = accept();
        assertThat(connection.upgrade("Sec-WebSocket-Protocol: mqtt").headers())
                .containsEntry("sec-websocket-protocol", "mqtt");
        return heard();
    }

    private String heard() throws IOException {
        RawConnection.Frame frame = connection.frame();
        assertThat(frame.kind()).isEqualTo(BINARY);
        return frame.payload();
    }

    private void say(String bytes) throws IOException {
        connection.frame(BINARY, bytes);
    }

    @Test
    void aSessionOfVersion3() throws Exception {
        Sender sender = twoWay(
                "mqtt: {topic: 'a/${topic}', qos: 1, client-id: 'c${client}', username: me, password: pw}",
                "mqtt: {topic: '${topic}', qos: 1}");
        assertThat(connect()).isEqualTo("\20\26\0\4MQTT\4\302\0\74\0\2c1\0\2me\0\2pw");
        say(ACCEPTED);
        assertThat(heard()).isEqualTo("\202\13\0\1\0\6a/news\1");
        // A retained message, and then one with QoS 1 that ends in the next frame.
        say("\220\3\0\1\1" + "\61\6\0\1aold" + "\62\12\0\1a\0\7he");
        say("llo");
        expect("open", "hello");
        assertThat(heard()).isEqualTo("\100\2\0\7");

        publish(sender, "hi", 8);
        publish(sender, "ho", 9);
        assertThat(heard()).isEqualTo("\62\12\0\4news\0\1hi");
        assertThat(heard()).endsWith("\0\2ho");
        say("\100\2\0\2");
        expect("acknowledged 9");
        connection.close();
        expect("broke: the server closed the connection", "unanswered: the server closed the connection");
    }

    @Test
    void version5KeepsToTheServersTermsAndWordsItsReasons() throws Exception {
        Sender sender = twoWay("mqtt: {topic: a, version: 5}", "mqtt: {topic: a, qos: 1}");
        connect();
        // One publish at a time, and a ping each second.
        say("\40\11\0\0\6\41\0\1\23\0\1");
        heard();
        say("\220\4\0\1\0\0");
        expect("open");
        assertThat(heard()).isEqualTo("\300\0");

        publish(sender, "hi", 8);
        assertThat(isReady(sender)).isFalse();
        say("\100\11\0\1\207\5\37\0\2no");
        expect("refused: the server answered code 135 (not authorized): no");
        assertThat(isReady(sender)).isTrue();
        say("\340\1\216");
        expect("broke: the server ended the MQTT session with code 142 (session taken over)");
    }

    @Test
    void aSessionIsResumedAndOneThatTheServerLostIsAGap() throws Exception {
        Sender sender = twoWay("mqtt: {topic: a, version: 5, clean-session: false, session-expiry: 9s}", "mqtt: a");
        String first = connect();
        assertThat(first).contains("MQTT\5\2\0\74\5\21\0\0\0\11");
        say(ACCEPTED_5 + "\220\4\0\1\0\0");
        expect("open");
        connection.close();

        assertThat(connect()).isEqualTo(first.replace("MQTT\5\2", "MQTT\5\0"));
        say("\40\3\1\0\0");
        assertThat(next()).startsWith("broke");
        expect("back");
        connection.close();

        connect();
        say(ACCEPTED_5);
        assertThat(heard()).startsWith("\202");
        say("\220\4\0\1\0\0");
        assertThat(next()).startsWith("broke");
        expect("gap of -1", "back");
        loop.execute(sender::close);
        assertThat(heard()).isEqualTo("\340\7\0\5\21\0\0\0\0");
    }

    @Test
    void aTranscriptNamesThePacketsAndHidesThePassword() throws Exception {
        target("", "ws: {url: /, mqtt: {topic: a, client-id: c, username: me, password: opensesame}}");
        List<String> lines = new CopyOnWriteArrayList<>();
        clients = new Clients(site, loop, new Transcript(target.secrets(), lines::add));
        subscribe(Transport.WS);
        connect();
        say(ACCEPTED + "\220\3\0\1\0");
        expect("open");

        assertThat(lines).endsWith("> CONNECT MQTT < c me ***", "< CONNACK, SUBACK", "> SUBSCRIBE a");
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of("\40\2\0\5", "refused the MQTT connection with code 5 (not authorized)"),
                Arguments.of(
                        ACCEPTED + "\220\3\0\1\200", "refused the MQTT subscription with code 128 (unspecified error)"),
                Arguments.of(ACCEPTED + "\220\3\0\1\0", "granted the MQTT subscription only with QoS 0"),
                Arguments.of(ACCEPTED + ACCEPTED, "sent an MQTT CONNACK that the client had not asked for"),
                Arguments.of("\0\0", "sent a packet that is not MQTT"),
                Arguments.of("\60\377\377\377\177", "sent a message larger than the limit of 64 MB"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aClientThatCannotGetInSaysWhy(String answer, String cause) throws Exception {
        twoWay("mqtt: {topic: a, qos: 1}", "mqtt: a");
        connect();
        say(answer);

        expect("failed: the server " + cause);
    }
}
