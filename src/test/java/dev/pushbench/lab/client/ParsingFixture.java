package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Provide;

/** Feeds a client the bytes of pushbench's own protocol, cut at random, with no socket. */
public abstract class ParsingFixture {
    private static final Site SITE = new Site(
            TargetFile.own(URI.create("http://127.0.0.1:1"), null),
            Variables.NONE,
            ClientOptions.once(Duration.ofSeconds(1)));
    protected static final Protocol PROTOCOL = SITE.protocol();
    protected static final InputBudget BUDGET = SITE.budget;

    protected static ClientContext client(EmbeddedChannel channel) {
        return new Clients(SITE, 1, channel.eventLoop(), new Traffic(), RecoveryListener.IGNORED, null).on("t");
    }

    @Provide
    protected Arbitrary<List<String>> messages() {
        return Arbitraries.of("a", " ", "\n", ":", "data:", "é", "😀", "\0", "x".repeat(200))
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts))
                .list()
                .ofMaxSize(8);
    }

    protected static void feed(EmbeddedChannel channel, byte[] bytes, Random random) {
        cut(bytes, random).stream()
                .takeWhile(piece -> channel.isOpen())
                .forEach(piece -> channel.writeInbound(Unpooled.wrappedBuffer(piece)));
        channel.finishAndReleaseAll();
    }

    protected static List<byte[]> cut(byte[] bytes, Random random) {
        int longest = 1 << random.nextInt(10);
        List<byte[]> pieces = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += pieces.get(pieces.size() - 1).length) {
            pieces.add(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(longest))));
        }
        return pieces;
    }

    public static final class Collector implements Inbox {
        public final List<String> seen = new ArrayList<>();
        public final List<String> breaks = new ArrayList<>();

        @Override
        public int receive(byte[] bytes, int from, int to) {
            seen.add(new String(bytes, from, to - from, UTF_8));
            return 0;
        }

        @Override
        public void gap(long missed) {
            seen.add("gap of " + missed);
        }

        @Override
        public void broke(String cause) {
            breaks.add(cause);
        }
    }
}
