package dev.pushbench.lab.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SockJsFramesTest {
    private final AtomicInteger opened = new AtomicInteger();
    private final EmbeddedChannel channel = new EmbeddedChannel(new SockJsFrames(opened::incrementAndGet));

    private static String text(TextWebSocketFrame frame) {
        try {
            return frame.text();
        } finally {
            frame.release();
        }
    }

    private void receive(String frame) {
        channel.writeInbound(new TextWebSocketFrame(frame));
    }

    @Test
    void aFrameGivesEachOfItsMessagesUnescaped() {
        List.of("o", "h", "a[\"{\\\"a\\\":1}\",\"\\u0000é\"]").forEach(this::receive);

        assertThat(opened).hasValue(1);
        assertThat(channel.inboundMessages().stream().map(frame -> text((TextWebSocketFrame) frame)))
                .containsExactly("{\"a\":1}", "\0é");
    }

    @Test
    void aCloseOrAForeignFrameIsAnError() {
        assertThatThrownBy(() -> receive("c[1013,\"full\"]")).hasMessageEndingWith("[1013,\"full\"]");
        assertThatThrownBy(() -> receive("{}")).hasMessageEndingWith("not SockJS");
    }

    @Test
    void aSessionGoesBetweenThePathAndTheQuery() {
        assertThat(SockJsFrames.newSession("/ws/?a=/b")).matches("/ws/\\d{3}/\\w{16}/websocket\\?a=/b");
        assertThat(SockJsFrames.newSession("/ws")).matches("/ws/\\d{3}/\\w{16}/websocket");
    }
}
