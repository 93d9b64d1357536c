package dev.pushbench.lab.client.framing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a target file may say under mqtt, nats and centrifugo. */
class BrokerKeysTest {

    @TempDir
    Path folder;

    private Target read(String text) throws IOException {
        return TargetFile.read(Files.writeString(folder.resolve("t.yaml"), text), Map.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mqtt: {qos: 1}                                   | 'topic' is missing
            mqtt: {topic: a, qos: 2}                         | qos: use 0 or 1
            mqtt: {topic: a, version: 4}                     | version: use 3.1.1 or 5
            mqtt: 'a/#/b'                                    | topic: + must be a whole level, and # the whole last level
            mqtt: {topic: a, password: b}                    | password: MQTT 3.1.1 needs a 'username'
            mqtt: {topic: a, keep-alive: 1500ms}             | keep-alive: MQTT counts it in whole seconds
            mqtt: {topic: a, version: 5, session-expiry: 1m} | session-expiry: it needs 'version: 5' and 'clean-session: false'
            nats: 'a b'                                      | subject: a subject is words with one dot between them
            nats: a..b                                       | subject: a subject is words with one dot between them
            nats: {subject: a, password: b}                  | password: it needs a 'user'
            centrifugo: {channel: a, user: b}                | user: it needs 'hmac-secret'
            centrifugo: {channel: a, token: b, hmac-secret: c} | 'hmac-secret' cannot go with 'token'
            mqtt: a, nats: a                                 | 'nats' cannot go with 'mqtt'
            """)
    void aWrongSubscriptionNamesItsLine(String keys, String error) {
        assertThatThrownBy(() -> read("url: http://127.0.0.1:1\nws: {url: /, " + keys + "}\npublish: {http: /p}"))
                .isInstanceOf(LabException.class)
                .hasMessageContainingAll("t.yaml:2", error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ws: {url: /, mqtt: a}     | publish: {mqtt: a/+}   | a topic to publish to cannot hold + or #
            ws: {url: /, nats: a}     | publish: {nats: 'a.>'} | a subject to publish to cannot hold * or >
            ws: {url: /, nats: a}     | publish: {mqtt: a}     | sending by mqtt needs 'mqtt' under
            ws: {url: /, nats: a}     | echo: {nats: a}        | nats has no echo
            publish: {http: /p}       | sockjs: {url: /, mqtt: a} | mqtt is sent as bytes, which sockjs cannot carry
            """)
    void whatCannotBeSentNamesItsLine(String second, String third, String error) {
        assertThatThrownBy(() -> read("url: http://127.0.0.1:1\n" + second + "\n" + third))
                .isInstanceOf(LabException.class)
                .hasMessageContainingAll("t.yaml:3", error);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mqtt: {topic: a, username: b, password: opensesame}",
                "nats: {subject: a, token: opensesame}",
                "nats: {subject: a, jwt: opensesame}",
                "centrifugo: {channel: a, hmac-secret: opensesame}",
                "centrifugo: {channel: a, subscription-token: opensesame}"
            })
    void aCredentialInTheFileIsHidden(String keys) throws IOException {
        Target target = read("url: http://127.0.0.1:1\nws: {url: /, " + keys + "}\npublish: {http: /p}");

        assertThat(target.secrets().hide("say opensesame")).isEqualTo("say ***");
    }
}
