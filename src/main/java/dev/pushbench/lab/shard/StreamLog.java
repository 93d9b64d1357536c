package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.result.Streams;
import dev.pushbench.lab.source.TokenScript;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What a shard's streamed replies add up to. Any thread may use it. */
final class StreamLog {

    /** Null if the server makes the replies itself. */
    final @Nullable TokenScript script;

    final LatencyLog firstToken = new LatencyLog();
    final LatencyLog tokenGap = new LatencyLog();
    final LongAdder tokens = new LongAdder();
    final LongAdder finished = new LongAdder();
    final LongAdder withoutFirstToken = new LongAdder();
    final Failures.Counter truncated = new Failures.Counter();
    final Failures.Counter failed = new Failures.Counter();
    volatile @Nullable String remark;

    private final List<Prompter> prompters = new ArrayList<>();
    private long scheduled;

    StreamLog(@Nullable TokenScript script) {
        this.script = script;
    }

    /** While the users are made. */
    void add(Prompter prompter, int requests) {
        prompters.add(prompter);
        scheduled += requests;
    }

    boolean awaitsReplies() {
        return ended() < scheduled;
    }

    private long ended() {
        return finished.sum() + truncated.total().count() + failed.total().count();
    }

    /** Null if no user asked for replies. Only once the shard is sealed. */
    @Nullable
    StreamResult settle() {
        if (prompters.isEmpty()) {
            return null;
        }
        long unended = prompters.stream().mapToLong(Prompter::giveUp).sum();
        return new StreamResult(
                new Streams(
                        ended(),
                        finished.sum(),
                        truncated.total().count(),
                        failed.total().count(),
                        tokens.sum(),
                        script != null),
                Times.of(firstToken.total(), withoutFirstToken.sum()),
                Times.of(tokenGap.total(), 0),
                truncated.total(),
                failed.total(),
                unended,
                remark);
    }
}
