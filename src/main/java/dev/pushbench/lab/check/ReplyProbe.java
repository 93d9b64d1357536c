package dev.pushbench.lab.check;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ReplyClient;
import dev.pushbench.lab.client.ReplyListener;
import dev.pushbench.lab.client.ReplyListener.Outcome;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.source.TokenScript;
import dev.pushbench.lab.source.TokenSource;
import dev.pushbench.lab.source.TokenTrace;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's attempt to get one streamed reply. */
final class ReplyProbe extends Probe implements ReplyListener, TokenTrace.Listener {

    private static final int PROMPT_BYTES = 30;
    private static final int TOKENS = 10;
    private static final int TOKENS_PER_SECOND = 50;

    /** A model may think for long, and write for longer. */
    private static final int PATIENCES = 12;

    private final Payloads prompts = new Payloads(Payloads.newKey(), PROMPT_BYTES, 0, PROMPT_BYTES);
    private final CompletableFuture<String> summary = new CompletableFuture<>();
    private final @Nullable TokenSource source;

    private volatile @Nullable TokenTrace trace;
    private volatile String step = "request";
    private int tokens;

    ReplyProbe(EventLoop loop, Duration patience, @Nullable TokenSource source) {
        super(loop, patience, "does the server end the reply, or send what 'done' says?");
        this.source = source;
    }

    /** Says what came. The client must be open. */
    String exchange(ReplyClient client) {
        try (TokenScript script = source == null ? null : source.serve(prompts, TOKENS, TOKENS_PER_SECOND)) {
            trace = script == null ? null : script.expect(0, 0);
            loop.execute(() -> client.request(prompts.make(0, 0), this));
            Duration longest = patience.multipliedBy(PATIENCES);
            if (!await(summary.thenRun(() -> {}), longest)) {
                throw new LabException(step + ": no end within " + longest.toSeconds() + " s; " + hint);
            }
            return summary.join();
        }
    }

    @Override
    public void began() {
        step = "reply";
    }

    @Override
    public void token(String text, long arrivalNanos) {
        if (trace == null) {
            tokens++;
        } else {
            trace.receive(text, this);
        }
    }

    @Override
    public void arrived(long sentNanos) {
        tokens++;
    }

    @Override
    public void misrouted(int publisher, int prompt, int token) {
        // The trace counts it.
    }

    @Override
    public void ended(Outcome outcome, Supplier<String> detail) {
        Optional<String> fault = outcome == Outcome.FINISHED ? flaw(detail.get()) : Optional.of(detail.get());
        if (fault.isPresent()) {
            fail(step, fault.get());
        } else {
            summary.complete(tokens
                    + (tokens == 1 ? " token" : " tokens")
                    + (trace == null ? "" : ", as the lab's source sent them"));
        }
    }

    private Optional<String> flaw(String remark) {
        if (trace != null && trace.sent() == 0) {
            return Optional.of(TokenTrace.NEVER_ASKED);
        }
        if (tokens == 0) {
            return Optional.of("it had no token where 'token' says"
                    + (remark.isEmpty() ? "" : "; one event was '" + remark + "'"));
        }
        List<String> faults = trace == null
                ? List.of()
                : Objective.FLAWLESS.faults(trace.settle(TOKENS, (fault, publisher, numbers) -> {}));
        return faults.isEmpty()
                ? Optional.empty()
                : Optional.of("of the source's " + TOKENS + " tokens, " + String.join(", ", faults));
    }
}
