package dev.pushbench.lab.result;

/**
 * What became of a run's streamed replies, where {@code started = finished + truncated + failed}.
 *
 * @param truncated those that began, and ended before they were done
 * @param failed those that were refused, got no answer, reported an error, or had not ended when the drain did
 * @param tokens those that arrived, in all replies
 * @param source whether the lab's own source sent them. Then {@code delivery} counts tokens, and {@code latencyMs} is
 *     each token's way from the source. Otherwise they count replies, and are the time to the first token.
 */
public record Streams(long started, long finished, long truncated, long failed, long tokens, boolean source) {

    public Streams plus(Streams other) {
        return new Streams(
                started + other.started,
                finished + other.finished,
                truncated + other.truncated,
                failed + other.failed,
                tokens + other.tokens,
                source || other.source);
    }

    /** Whether every reply finished, and there was a token to time. */
    public boolean allWhole() {
        return finished == started && tokens > 0;
    }
}
