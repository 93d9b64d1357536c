package dev.pushbench.server.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Topic;
import io.micrometer.core.instrument.Counter;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one topic's log equal to Redis's. In step, it takes pushed messages as long as each follows the last. Out of
 * step, it ignores them and reads the stream, whose last page they follow. Confined to the connector's loop.
 */
final class TopicReplica {
    /** A head that no log reaches. Redis takes a node ahead of itself as proof that it has lost messages. */
    private static final long BEYOND_ALL = 1L << 52;

    private final Topic topic;
    private final Counter messagesRead;
    private CompletableFuture<Boolean> inStep = new CompletableFuture<>();
    private @Nullable String rewoundEpoch;

    TopicReplica(Topic topic, Counter messagesRead) {
        this.topic = topic;
        this.messagesRead = messagesRead;
    }

    Topic topic() {
        return topic;
    }

    CompletableFuture<Boolean> whenInStep() {
        return inStep;
    }

    /** Returns whether it was in step until now. */
    boolean fallOutOfStep() {
        boolean was = inStep.isDone();
        if (was) {
            inStep = new CompletableFuture<>();
        }
        return was;
    }

    void connectionClosed() {
        CompletableFuture<Boolean> waiting = inStep;
        inStep = new CompletableFuture<>();
        waiting.completeExceptionally(RedisFailure.AWAY.exception());
    }

    /** Takes {@code "<epoch> <n> <message>"}, where n is 0 for a new epoch. Returns false if the stream must be read. */
    boolean accept(byte[] payload) {
        if (!inStep.isDone()) {
            return true;
        }
        int epochEnd = spaceFrom(payload, 0);
        int numberEnd = spaceFrom(payload, epochEnd + 1);
        Cursor head = topic.log().headCursor();
        if (numberEnd >= payload.length || !head.epoch().equals(new String(payload, 0, epochEnd, US_ASCII))) {
            return false;
        }
        long n = Long.parseLong(new String(payload, epochEnd + 1, numberEnd - epochEnd - 1, US_ASCII));
        if (n == head.n() + 1) {
            messagesRead.increment();
            topic.copy(Arrays.copyOfRange(payload, numberEnd + 1, payload.length), 0);
            return true;
        }
        if (n > 0 && n <= head.n()) {
            rewoundEpoch = head.epoch();
        }
        return n == 0;
    }

    private static int spaceFrom(byte[] bytes, int start) {
        int at = start;
        while (at < bytes.length && bytes[at] != ' ') {
            at++;
        }
        return at;
    }

    Script nextPage() {
        Cursor head = topic.log().headCursor();
        return new Script("read")
                .add(topic.name())
                .add(head.epoch())
                .add(head.epoch().equals(rewoundEpoch) ? BEYOND_ALL : head.n());
    }

    /** Returns whether that was the last page. */
    boolean acceptPage(List<Object> page) {
        Cursor start = new Cursor(Script.text(page.get(0)), (Long) page.get(1));
        long redisHead = (Long) page.get(2);
        if (!start.equals(topic.log().headCursor())) {
            topic.skipTo(start);
        }
        for (int i = 3; i < page.size(); i += 2) {
            messagesRead.increment();
            topic.copy((byte[]) page.get(i + 1), TimeUnit.MILLISECONDS.toNanos((Long) page.get(i)));
        }
        boolean last = topic.isForgotten() || topic.log().headCursor().n() == redisHead;
        if (last) {
            inStep.complete(true);
        }
        return last;
    }
}
