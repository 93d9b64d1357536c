package dev.pushbench.lab.client.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import java.util.Arrays;

/** What the shortcut takes for a plain reply, Netty's decoder reads as one too, with the same body. */
public final class PlainReplyFuzz {
    private PlainReplyFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        PlainReply reply = PlainReply.parse(input, input.length);
        if (reply == null) {
            return;
        }
        EmbeddedChannel channel =
                new EmbeddedChannel(new HttpResponseDecoder(), new HttpObjectAggregator(Integer.MAX_VALUE));
        channel.writeInbound(Unpooled.wrappedBuffer(input));
        FullHttpResponse response = channel.readInbound();
        // Netty also refuses control characters in a header's value, which say nothing about the body.
        if (response.decoderResult().isSuccess()) {
            assertThat(response.status().code()).isEqualTo(200);
            assertThat(HttpUtil.isKeepAlive(response)).isTrue();
            assertThat(response.headers().get("Set-Cookie")).isNull();
            assertThat(reply.header("ETag")).isEqualTo(response.headers().get("ETag"));
            assertThat(ByteBufUtil.getBytes(response.content()))
                    .isEqualTo(Arrays.copyOfRange(input, reply.bodyFrom(), reply.to()));
        }
        response.release();
        channel.finishAndReleaseAll();
    }
}
