package dev.pushbench.lab.targetfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LoginKeysTest {
    private static final String SAVING = "before: {url: /a, save: {t: {from-json: t}}}\nsse: /events\n";

    @TempDir
    Path folder;

    private Target read(String lines) throws IOException {
        return TargetFile.read(
                Files.writeString(folder.resolve("t.yaml"), "url: http://127.0.0.1:1\n" + lines), Map.of());
    }

    static Stream<Arguments> mistakes() {
        String manyValues = IntStream.range(0, 21)
                .mapToObj(n -> "v" + n + ": {from-json: a}")
                .collect(Collectors.joining(", "));
        return Stream.of(
                arguments("before: [" + "/a, ".repeat(21) + "]", "a file may have 20 steps"),
                arguments("before: {url: /a, save: {" + manyValues + "}}", "a step may save 20 values"),
                arguments("before: {url: /a, save: {'a b': {from-json: a}}}", "a name may have 64 letters"),
                arguments("before: {url: /a, save: {a: {from-pattern: a}}}", "put (brackets)"),
                arguments("before: {url: '/${saved.a}', save: {a: {from-json: a}}}", "no earlier step saves 'a'"),
                arguments("before: {url: /a, method: get, json: {}}", "cannot go with the method GET"),
                arguments("before: {url: /a, method: fetch}", "method: use GET, POST"),
                arguments("before: {url: /a, body: '${message}'}", "'message' is not a variable here"),
                arguments("before: {url: '/${client}', shared: true}", "cannot use ${client}"),
                arguments(
                        "before: [{url: /a, save: {a: {from-json: a}}}, {url: '/${saved.a}', shared: true}]",
                        "cannot use ${saved.a}"),
                arguments("ws: {url: /a, open: {send: a, save: {a: {from-json: a}}}}", "'save' needs 'expect'"),
                arguments("ws: {url: /a, open: {expect: a, save: {a: {from-header: A}}}}", "unknown key 'from-header'"),
                arguments(
                        "sse: /${saved.a}\nws: {url: /a, open: {expect: a, save: {a: {from-json: a}}}}",
                        "no earlier step saves"),
                arguments("ws: {url: /a, open: {send: '${length}'}}", "'length' is not a variable here"),
                arguments("ws: {url: /a, open: {send: !!binary '*'}}", "expected Base64"),
                arguments("ws: {url: /a, open: {send: {a: !!binary AAEC}}}", "only in 'send' and 'body'"),
                arguments("ws: {url: /a, open: {expect: !!binary AAEC}}", "a pattern is text"),
                arguments("sockjs: {url: /a, binary: true}", "sockjs carries only text"),
                arguments(
                        "publish: {ws: {send: [!!binary AAEC, '${message}']}}\nsockjs: /a", "sockjs carries only text"),
                arguments("sse: {url: /a, json: !!binary AAEC}", "JSON cannot hold !!binary"),
                arguments("poll: {url: /a, empty-status: [600]}", "599"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsRefusedWithItsLine(String lines, String cause) {
        assertThatThrownBy(() -> read(lines))
                .isInstanceOf(LabException.class)
                .hasMessageContainingAll("t.yaml:2: ", cause);
    }

    @Test
    void aCountWithoutQuotesIsANumberInJson() throws IOException {
        Target target = read("sse: /a\nbefore:\n  url: /a\n  json:\n    id: ${seq}\n    text: '${seq}'\n");

        assertThat(target.before().get(0).request().body().render(name -> "7")).isEqualTo("{\"id\":7,\"text\":\"7\"}");
    }

    @Test
    void aSavedValueIsHiddenInEachFormThatItTakes() throws IOException {
        Secrets secrets = read(SAVING).secrets();

        Stream.of("a b\"c/d", "Bearer eyJhbGci.x", "wss://h.test/in/room?v=2&sig=Zm9vYmFy", "xy", "200")
                .forEach(secrets::addSaved);

        assertThat(secrets.hide(
                        "a%20b%22c%2Fd a b\\\"c/d eyJhbGci.x GET /in/room?v=2&sig=Zm9vYmFy Zm9vYmFy xy oxygen 200"))
                .isEqualTo("*** *** *** GET *** *** *** oxygen 200");
    }

    @Test
    void manySavedValuesAreAllHiddenAndOtherTextIsNot() throws IOException {
        Secrets secrets = read(SAVING).secrets();

        IntStream.range(0, 20_000).forEach(n -> secrets.addSaved("value-" + 2 * n + "-end"));

        assertThat(IntStream.range(0, 40_000))
                .allMatch(n -> secrets.hide("value-" + n + "-end").equals("***") == (n % 2 == 0));
    }
}
