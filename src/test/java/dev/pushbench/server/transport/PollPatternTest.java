package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.topic.Cursor;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PollPatternTest {
    private static byte[] get(String target) {
        return ("GET /topics/a.b/" + target + " HTTP/1.1\r\nHost: x\r\n\r\n").getBytes(ISO_8859_1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"poll?after=@", "long-poll?limit=5&token=s~1&after=@", "long-poll?after=@&timeout=3"})
    void knowsItsRequestWithAnyCursorAndNoOther(String target) {
        PollPattern pattern = PollPattern.of(get(target.replace("@", "start")));

        assertThat(pattern.cursorOf(get(target.replace("@", "k3-1000")))).isEqualTo(new Cursor("k3", 1000));
        assertThat(pattern.cursorOf(get(target.replace("@", "k3-1&limit=1")))).isNull();
        assertThat(pattern.cursorOf(get(target.replace("@", "")))).isNull();
        assertThat(pattern.cursorOf(get("x" + target.replace("@", "k3-1")))).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"poll", "long-poll?timeout=1"})
    void aPollWithoutACursorMatchesNothing(String target) {
        assertThat(PollPattern.of(get(target)).cursorOf(get(target))).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /topics/t/ws?after=a-1 HTTP/1.1\r\nHost: x\r\n\r\n",
                "GET /topics/t/poll?after=a-1 HTTP/1.1\r\nHost: x\r\n",
                "GET /topics/t/poll?after=a-1 HTTP/1.1\r\nHost: x\r\n\r\nGET /",
                "GET /topics/t/poll?after=a-1 HTTP/1.1\r\nHost: x\n\nGET / HTTP/1.1\r\n\r\n",
                "GET /topics/t/poll?=after=a-1&after=a-1 HTTP/1.1\r\nHost: x\r\n\r\n"
            })
    void onlyOneWholePollHasAPattern(String request) {
        assertThat(PollPattern.of(request.getBytes(ISO_8859_1))).isNull();
    }
}
