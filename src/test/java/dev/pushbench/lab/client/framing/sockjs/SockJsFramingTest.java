package dev.pushbench.lab.client.framing.sockjs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SockJsFramingTest {
    private final AtomicInteger opened = new AtomicInteger();
    private final List<String> messages = new ArrayList<>();
    private final SockJsCodec codec = new SockJsCodec(
            (bytes, from, to) -> messages.add(new String(bytes, from, to - from, UTF_8)), opened::incrementAndGet);

    private void receive(String frame) {
        byte[] bytes = frame.getBytes(UTF_8);
        codec.decode(bytes, 0, bytes.length);
    }

    @Test
    void aFrameGivesEachOfItsMessagesUnescaped() {
        List.of("o", "h", "a[\"{\\\"a\\\":1}\",\"\\u0000é\"]").forEach(this::receive);

        assertThat(opened).hasValue(1);
        assertThat(messages).containsExactly("{\"a\":1}", "\0é");
    }

    @Test
    void aCloseOrAForeignFrameIsAnError() {
        assertThatThrownBy(() -> receive("c[1013,\"full\"]")).hasMessageEndingWith("[1013,\"full\"]");
        assertThatThrownBy(() -> receive("{}")).hasMessageEndingWith("not SockJS");
    }

    @Test
    void aSessionGoesBetweenThePathAndTheQuery() {
        assertThat(new SockJsFraming().path("/ws/?a=/b")).matches("/ws/\\d{3}/\\w{16}/websocket\\?a=/b");
        assertThat(new SockJsFraming().path("/ws")).matches("/ws/\\d{3}/\\w{16}/websocket");
    }
}
