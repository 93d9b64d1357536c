package dev.pushbench.lab.targetfile;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Protocol.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetFileTest {
    private static final String LEAST = "url: http://127.0.0.1:1\nsse: /s\npublish: {http: /p}\n";
    private static final String WITH_USERS = LEAST + "users: users.csv\nheaders: {X-Who: '${user.token}'}\n";
    private static final Variables TOPIC = Variables.NONE.with(Variables.TOPIC, "news");

    @TempDir
    Path folder;

    private Target read(String text) throws IOException {
        return TargetFile.read(Files.writeString(folder.resolve("t.yaml"), text), Map.of("KEY", "a b\"&c"));
    }

    private static List<String> tokens(Target target) {
        return IntStream.of(1, 2, 3)
                .mapToObj(client ->
                        target.headers().get("X-Who").render(target.users().forClient(client, Variables.NONE)))
                .toList();
    }

    @Test
    void everyShippedTargetIsValidAndStatesItsTerms() {
        assertThat(TargetLocator.shipped()).hasSizeGreaterThanOrEqualTo(6).allSatisfy(shipped -> {
            Target target = TargetLocator.find(shipped.getFileName().toString());
            assertThat(target.version()).isNotBlank();
            assertThat(target.history()).isNotBlank();
            assertThat(target.deployment().runtime() == null)
                    .as("needs nothing but pushbench itself")
                    .isEqualTo(shipped.endsWith("spring-stomp"));
        });
        assertThatThrownBy(() -> TargetLocator.find("ncahn")).hasMessageEndingWith("did you mean 'nchan'?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"targets.md", "target-reference.md", "feeds.md"})
    void theManualsExamplesAreValid(String page) throws IOException {
        Files.writeString(folder.resolve("users.csv"), "token\nabcd\n");
        List<String> examples = Pattern.compile("(?s)```yaml\n(url:.*?)```")
                .matcher(Files.readString(Path.of("docs", page)).replace("\r", ""))
                .results()
                .map(block -> block.group(1).replaceAll("\\$\\{env\\.\\w+}", "1"))
                .toList();

        assertThat(examples).isNotEmpty().allSatisfy(this::read);
    }

    @Test
    void aVariableIsEncodedForItsPlace() throws IOException {
        Target target = read("""
                url: ws://127.0.0.1:1/base/
                ws:
                  url: in/${topic}?k=${env.KEY}&j={"a":1}
                  open: [{send: '42["${env.KEY}",${topic}] $${x}'}]
                publish:
                  http:
                    url: https://127.0.0.2/p
                    json: {k: '${env.KEY}', n: 1, s: '1', m: ['${message}', "q\\"\\n"]}
                """);
        Template body = target.protocol().publish().http().body();

        assertThat(Addresses.resolve(target, target.protocol().ws().route().url(), TOPIC))
                .hasToString("http://127.0.0.1:1/base/in/news?k=a%20b%22%26c&j=%7B%22a%22:1%7D");
        assertThat(sent(target.protocol().ws())).containsExactly("42[\"a b\\\"&c\",news] ${x}");
        assertThat(body.beforeMessage(TOPIC) + "M" + body.afterMessage(TOPIC))
                .isEqualTo("{\"k\":\"a b\\\"&c\",\"n\":1,\"s\":\"1\",\"m\":[\"M\",\"q\\\"\\n\"]}");
    }

    private static List<String> sent(Protocol.Socket socket) {
        return socket.opening().stream()
                .filter(Step.Send.class::isInstance)
                .map(step -> ((Step.Send) step).text().render(TOPIC))
                .toList();
    }

    @Test
    void stompBecomesAScriptWhosePublisherDoesNotSubscribe() throws IOException {
        Target target = read("""
                url: http://127.0.0.1:1
                ws:
                  url: /ws
                  stomp: {destination: '/topic/${topic}', headers: {passcode: hunter2}}
                publish:
                  stomp: {destination: '/app/${topic}', json: {text: '${message}'}}
                """);
        Protocol.SocketOutlet outlet = target.protocol().publish().socket();
        String connect =
                "CONNECT\naccept-version:1.1,1.2\nhost:127.0.0.1\nheart-beat:10000,10000\npasscode:hunter2\n\n\0";

        assertThat(sent(target.protocol().ws()))
                .containsExactly(connect, "SUBSCRIBE\nid:0\ndestination:/topic/news\n\n\0");
        assertThat(sent(outlet.socket())).containsExactly(connect);
        assertThat(outlet.frame().beforeMessage(TOPIC) + outlet.frame().afterMessage(TOPIC))
                .isEqualTo("SEND\ndestination:/app/news\ncontent-type:application/json\n\n{\"text\":\"\"}\0");
        assertThat(target.secrets().hide("bad hunter2")).isEqualTo("bad ***");
    }

    @Test
    void secretsWrittenInTheFileAreHiddenToo() throws IOException {
        Target target = read("""
                url: http://127.0.0.1:${port}
                headers: {Authorization: Bearer one1, X-Plain: kept}
                sse: /s?access_token=two2&room=kept
                publish: {http: {url: /p, json: {apiKey: three3, text: '${message}'}}}
                command: serve --password four4 --port ${port} "--name=a b" ${env.KEY}
                env: {DB_SECRET: five5}
                """);

        assertThat(target.secrets().hide("one1 two2 three3 four4 five5 a%20b%22%26c kept {\"token\":\"new6\"}"))
                .isEqualTo("*** *** *** *** *** *** kept {\"token\":\"***\"}");
        assertThat(target.deployment().parts().get(0).command().written())
                .isEqualTo("serve --password *** --port ${port} --name=a b ${env.KEY}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            long_pol: /x                                | unknown key 'long_pol'; did you mean 'long-poll'?
            ws:                                         | ws: the value is missing
            headers: {X-Key: }                          | X-Key: the value is missing
            ws: /x/${topik}                             | 'topik' is not a variable here; did you mean 'topic'?
            ws: /x/${topic                              | has no closing }
            ws: /x?t=${env.NOPE}                        | 'NOPE' is not set
            ws: /x?t=${user.token}                      | needs a CSV file
            ws: {url: /x/${topic}}                      | put ${...} in 'single quotes'
            ws: http://me:hunter2@host/x                | with no user in it
            gap: '{"gap'                                | not a regular expression
            headers: {X-Key: *hunter2}                  | put the value in 'single quotes'
            poll: {url: /x, cursor: {from-json: next}}  | needs to-query or to-header
            echo: {http: {url: /x, body: hunter2}}      | must hold ${message} exactly once
            echo: {stomp: /app/x}                       | needs 'stomp' under 'ws' or 'sockjs' too
            redirect-hosts: [http://a.test]             | with no scheme or port
            users: nobody.csv                           | there is no file
            command: cd app && ./run hunter2            | no shell reads this command
            command: run "hunter2                       | never closed
            pid: twelve                                 | expected one process id
            """)
    void aMistakeNamesTheFileTheLineAndTheCause(String line, String cause) {
        assertThatThrownBy(() -> read(LEAST + line))
                .isInstanceOf(LabException.class)
                .hasMessageContaining("t.yaml:4: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "token\naé1\nb2",
                "\uFEFFname,token\r\n\"Lee, A\",aé1\r\nB,b2\r\n\r\n",
                "Name;Token;\nA;aé1;\n;;\nB;b2;\n",
                "sep=;\nname;token\nA, B;aé1\nB;b2\n",
                "\nname\t TOKEN \nA\taé1\u00a0\nB\t b2\n",
                "name, token\n\"two\nlines\", \"aé1\"\nB, b2,\n"
            })
    void usersAreReadAsPeopleSaveThem(String csv) throws IOException {
        Files.writeString(folder.resolve("users.csv"), csv);
        assertThat(tokens(read(WITH_USERS))).containsExactly("aé1", "b2", "aé1");

        Files.writeString(folder.resolve("users.csv"), csv.replace("\uFEFF", ""), UTF_16);
        assertThat(tokens(read(WITH_USERS))).containsExactly("aé1", "b2", "aé1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            token                           | users.csv:1: expected a line that names the columns
            hunter2/hunter3                 | users.csv:1: no column is named 'token'
            token,Token/hunter2,hunter3     | users.csv:1: two columns
            id,token/1,hunter2//2           | users.csv:4: 'token' is empty
            id,token/1,hunter2,x            | users.csv:2: the line has 3 values
            id,token/1,a/2,"hunter2/3,b/4,c | users.csv:3:
            """)
    void aBadUsersFileIsExplainedWithoutQuotingIt(String csv, String cause) throws IOException {
        Files.writeString(folder.resolve("users.csv"), csv.replace('/', '\n'));

        assertThatThrownBy(() -> read(WITH_USERS)).hasMessageContaining(cause).hasMessageNotContaining("hunter");
    }
}
