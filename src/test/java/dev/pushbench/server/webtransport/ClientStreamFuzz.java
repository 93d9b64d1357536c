package dev.pushbench.server.webtransport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.MemoryBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.quic.QuicStreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * The input is a client's two-way stream. However it is cut into packets, it gives the same messages, each of which a
 * plain reading of its line gives too, and it leaves nothing in the budget.
 */
public final class ClientStreamFuzz {

    private static final int LIMIT = 40;

    private ClientStreamFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Recorder whole = read(input, Math.max(1, input.length));
        for (int step : new int[] {1, 7}) {
            assertThat(read(input, step).events).isEqualTo(whole.events);
        }

        ByteBuf plain = Unpooled.wrappedBuffer(input);
        long signal = VarInts.read(plain);
        long session = VarInts.read(plain);
        if (signal != 0x41 || session < 0) {
            assertThat(whole.events).isEmpty();
            return;
        }
        assertThat(VarInts.read(Unpooled.wrappedBuffer(VarInts.bytesOf(session))))
                .isEqualTo(session);
        assertThat(whole.events.get(0)).isEqualTo("session " + session);
        List<String> lines = Stream.of(plain.toString(UTF_8).split("\n", -1))
                .filter(line -> !line.isBlank())
                .toList();
        for (int i = 0; i < whole.messages.size(); i++) {
            assertThat(JsonMapper.shared().readTree(lines.get(i)))
                    .isEqualTo(JsonMapper.shared().createObjectNode().put("data", whole.messages.get(i)));
        }
        assertThat(whole.ended || whole.messages.size() == lines.size())
                .as("every line is published or refused")
                .isTrue();
    }

    private static Recorder read(byte[] input, int step) {
        Recorder recorder = new Recorder();
        EmbeddedChannel stream = new EmbeddedChannel(new StreamHeader(QuicStreamType.BIDIRECTIONAL, session -> {
            recorder.events.add("session " + session);
            return new LineReader(recorder);
        }));
        for (int at = 0; at < input.length; at += step) {
            stream.writeInbound(Unpooled.copiedBuffer(input, at, Math.min(step, input.length - at)));
        }
        if (recorder.events.isEmpty() && stream.pipeline().get(StreamHeader.class) == null) {
            assertThat(stream.inboundMessages().stream()
                            .map(part -> ((ByteBuf) part).toString(ISO_8859_1))
                            .collect(Collectors.joining()))
                    .as("what HTTP/3 is handed")
                    .isEqualTo(new String(input, ISO_8859_1));
        }
        stream.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
        stream.finishAndReleaseAll();
        assertThat(recorder.account.usedBytes()).isZero();
        assertThat(recorder.unfinished).isZero();
        return recorder;
    }

    private static final class Recorder implements Inbox {
        final Account account = MemoryBudget.of(1 << 20).inbound();
        final List<String> events = new ArrayList<>();
        final List<String> messages = new ArrayList<>();
        int unfinished;
        boolean ended;

        @Override
        public int maxBytes() {
            return LIMIT;
        }

        @Override
        public Account account() {
            return account;
        }

        @Override
        public boolean hasEnded() {
            return ended;
        }

        @Override
        public void progressed(int moreUnfinished) {
            unfinished += moreUnfinished;
        }

        @Override
        public void onMessage(byte[] message) {
            assertThat(message).hasSizeLessThanOrEqualTo(LIMIT);
            messages.add(new String(message, UTF_8));
            events.add(new String(message, UTF_8));
        }

        @Override
        public void refuseTooLarge() {
            refuseMalformed("too large");
        }

        @Override
        public void refuseMalformed(String cause) {
            events.add(cause);
            ended = true;
        }

        @Override
        public void refuseForNow(String cause) {
            throw new AssertionError(cause);
        }
    }
}
