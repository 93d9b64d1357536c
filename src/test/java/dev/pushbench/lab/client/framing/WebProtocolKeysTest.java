package dev.pushbench.lab.client.framing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a target file may say under socket-io and graphql-ws. */
class WebProtocolKeysTest {
    @TempDir
    Path folder;

    private Target read(String... lines) throws IOException {
        String text = "url: http://127.0.0.1:1\n" + String.join("\n", lines);
        return TargetFile.read(Files.writeString(folder.resolve("t.yaml"), text), Map.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ws        | socket-io: chat                          | namespace: it must start with /
            ws        | socket-io: '/a,b'                        | namespace: it must start with / and hold no comma
            ws        | socket-io: {auth: token}                 | auth: write names and values
            ws        | socket-io: {subscribe: join}             | subscribe: write a list of the event's name
            ws        | socket-io: {subscribe: []}               | subscribe: write a list of the event's name
            ws        | socket-io: {acknowledged: true}          | the event under 'subscribe', which is missing
            ws        | graphql-ws: {variables: {a: b}}          | 'query' is missing
            ws        | graphql-ws: {query: {news: a}}           | query: write a GraphQL operation in 'single quotes'
            ws        | graphql-ws: {query: '{a}', variables: [] } | variables: write names and values
            long-poll | socket-io: /, answers-at-once: true      | answers-at-once: this cannot go with socket-io
            long-poll | error: oops                              | error: a poll has this only with socket-io
            long-poll | graphql-ws: '{a}'                        | graphql-ws
            poll      | socket-io: /                             | socket-io
            """)
    void aWrongSessionNamesItsLine(String transport, String keys, String error) {
        assertThatThrownBy(() -> read(transport + ": {url: /, " + keys + "}"))
                .isInstanceOf(LabException.class)
                .hasMessageContainingAll("t.yaml:2", error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            socket-io: /      | socket-io: {emit: [say]}                          | ${message} exactly once
            socket-io: /      | socket-io: {emit: '${message}'}                   | emit: write a list
            socket-io: /      | socket-io: {emit: [a, '${message}'], failure: no} | it needs 'acknowledged: true'
            graphql-ws: '{a}' | graphql-ws: 'mutation {a(b: ${message})}'         | put ${message} under 'variables'
            graphql-ws: '{a}' | graphql-ws: 'mutation {a}'                        | 'variables' is missing
            """)
    void aWrongPublishNamesItsLine(String session, String publish, String error) {
        assertThatThrownBy(() -> read("ws: {url: /, " + session + "}", "publish: {" + publish + "}"))
                .isInstanceOf(LabException.class)
                .hasMessageContainingAll("t.yaml:3", error);
    }

    @Test
    void aPolledSessionEchoesAndAnEventStreamDoesNot() throws IOException {
        Protocol protocol = read(
                        "long-poll: {url: /, socket-io: /}", "sse: /", "echo: {socket-io: {emit: [a, '${message}']}}")
                .protocol();

        assertThat(protocol.echoes(Transport.LONG_POLL.traits())).isTrue();
        assertThat(protocol.echoes(Transport.SSE.traits())).isFalse();
    }
}
