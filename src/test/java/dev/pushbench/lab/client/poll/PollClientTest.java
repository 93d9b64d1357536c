package dev.pushbench.lab.client.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ParsingFixture;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PollClientTest extends ParsingFixture {

    @Test
    void aPollWhoseCursorCannotGoInItsHeaderBreaksWithThatCause() {
        Protocol.Poll own = PROTOCOL.longPoll();
        Protocol.Cursor inHeader = new Protocol.Cursor(own.cursors().get(0).source(), "After", true, null);
        Protocol.Poll poll = new Protocol.Poll(own.route(), List.of(inHeader), true, 1000, 1000);
        Collector inbox = new Collector();
        FullHttpResponse reply = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.copiedBuffer("{\"cursor\":\"a\\nb\"}", UTF_8));

        new PollClient(client(new EmbeddedChannel()), poll, inbox, Duration.ZERO, 0).answered(reply);

        assertThat(inbox.breaks).containsExactly("a header's value has a character that HTTP does not allow");
    }
}
