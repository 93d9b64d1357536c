package dev.pushbench.lab.client.framing.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.FramingFixture;
import dev.pushbench.lab.plan.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class NatsCodecTest extends FramingFixture {

    private RawConnection connection;

    /** Returns the client's answer to INFO. */
    private String greet() throws Exception {
        connection = accept();
        connection.upgrade();
        say("INFO {\"proto\":1} \r\n");
        return connection.frame().payload();
    }

    private void say(String bytes) throws IOException {
        connection.frame(BINARY, bytes);
    }

    @Test
    void aSessionDeliversOnlyPayloadsAndAnswersPings() throws Exception {
        Sender sender = twoWay(
                "nats: {subject: 'a.${topic}', user: me, password: 'p\"w', token: t, jwt: j}",
                "nats: {subject: '${topic}', json: ['${message}']}");
        assertThat(greet())
                .startsWith("CONNECT {\"verbose\":false,")
                .endsWith(
                        "\"user\":\"me\",\"pass\":\"p\\\"w\",\"auth_token\":\"t\",\"jwt\":\"j\"}\r\nSUB a.news 1\r\nPING\r\n");
        say("PONG\r\nINFO {}\r\nMSG a.news 1 reply.to 6\r\nPI");
        say("NG\r\n\r\nHMSG a.news 1 12 14\r\nNATS/1.0\r\n\r\nhi\r\nPING\r\n");
        expect("open", "PING\r\n", "hi");
        assertThat(connection.frame()).isEqualTo(new RawConnection.Frame(BINARY, "PONG\r\n"));

        publish(sender, "é", 1);
        assertThat(connection.frame().payload()).isEqualTo("PUB news 6\r\n[\"\303\251\"]\r\n");
        say("-ERR 'Permissions Violation for Publish to \"news\"'\r\n");
        expect("broke: the server sent -ERR 'Permissions Violation for Publish to \"news\"'");
    }

    @Test
    void answersComeInTheOrderOfThePublishes() throws Exception {
        Sender sender = twoWay("nats: a", "nats: {subject: a, acknowledged: true}");
        assertThat(greet()).contains("\"verbose\":true");
        say("+OK\r\n+OK\r\nPONG\r\n");
        expect("open");
        for (int ticket = 0; ticket < 3; ticket++) {
            publish(sender, "hi", ticket);
            connection.frame();
        }
        say("+OK\r\n-ERR 'Permissions Violation for Publish'\r\n+OK\r\n");

        expect("acknowledged 0", "refused: the server sent -ERR 'Permissions Violation for Publish'", "acknowledged 2");
    }

    @Test
    void aServerThatAnswersNoPingHasBroken() throws Exception {
        twoWay("nats: {subject: a, ping-interval: 100ms}", "nats: a");
        greet();
        say("PONG\r\n");

        assertThat(connection.frame().payload()).isEqualTo("PING\r\n");
        expect("open", "broke: the server sent nothing for 300 ms, though it was sent a NATS ping every 100 ms");
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of("-ERR 'No such token: opensesame'\r\n", "-ERR 'No such token: ***'"),
                Arguments.of("MSG a 1 2\r\nlonger\r\n", "a NATS message that is not of the size it gave"),
                Arguments.of("MSG a 1 999999999\r\n", "a message larger than the limit of 64 MB"),
                Arguments.of("INFO " + "x".repeat(70_000), "a NATS line longer than the limit of 64 KB"),
                Arguments.of("hello\r\n", "something that is not NATS"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("refusals")
    void aClientThatCannotGetInSaysWhy(String answer, String cause) throws Exception {
        twoWay("nats: {subject: a, token: opensesame}", "nats: a");
        greet();
        say(answer);

        expect("failed: the server sent " + cause);
    }

    @Test
    void aUsersValueCannotBecomeACommand() throws Exception {
        Files.writeString(folder.resolve("users.csv"), "room\na 2\n");
        target("", "users: users.csv", "ws: {url: /, nats: '${user.room}'}");
        subscribe(Transport.WS);
        connection = accept();
        connection.upgrade();
        say("INFO {}\r\n");

        assertThat(next()).startsWith("failed: this client's value for 'subject' will not do");
    }
}
