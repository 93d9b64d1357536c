package dev.pushbench.lab.targetfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamReaderTest {

    @TempDir
    Path folder;

    private Target read(String text) throws IOException {
        return TargetFile.read(
                Files.writeString(folder.resolve("t.yaml"), "url: http://127.0.0.1:1\n" + text), Map.of());
    }

    @Test
    void onlyATargetThatAsksForTheSourceGetsOne() throws IOException {
        String stream = "stream: {url: /a, body: '${message}'%s}\n";

        assertThat(read(stream.formatted("")).protocol().stream().source()).isNull();
        assertThat(read(stream.formatted("") + "command: x\nenv: {UP: '${source}/v1'}").protocol().stream()
                        .source())
                .isEqualTo(new InetSocketAddress(NetUtil.LOCALHOST4, 0));
        assertThat(read(stream.formatted(", source-port: 9000, source-address: '::1'")).protocol().stream()
                        .source())
                .isEqualTo(new InetSocketAddress(NetUtil.LOCALHOST6, 9000));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            stream: {url: /a, source-port: 9000, json: {prompt: hello}}  | 2 | the body must hold ${message}
            stream: {url: /a, source-port: 70000}                        | 2 | 65
            stream: {url: /a, source-address: 127.0.0.1}                 | 2 | needs 'source-port'
            stream: {url: /a, source-port: 1, source-address: localhost} | 2 | write an IP address
            stream: {url: /a, done: '['}                                 | 2 | not a regular expression
            stream: {url: /a, token: {from-header: X}}                   | 2 | from-header
            stream: {url: /a, token: [a, a, a, a, a, a, a, a, a, a, a]}  | 2 | at most 10 places
            stream: {url: '${source}/a'}                                 | 2 | is not a variable here
            sse: /a\\ncommand: x ${source}                               | 1 | needs a 'stream'
            """)
    void aMistakeIsNamedWithItsLine(String text, int line, String cause) {
        assertThatThrownBy(() -> read(text.replace("\\n", "\n")))
                .hasMessageContainingAll("t.yaml:" + line + ":", cause);
    }
}
