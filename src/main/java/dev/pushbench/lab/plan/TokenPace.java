package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.util.Locale;
import org.apiguardian.api.API;

/** The length and the rate of each reply of the lab's own source. */
@API(status = INTERNAL)
public record TokenPace(int tokens, double perSecond) {

    /** A stamp can number no more. */
    private static final long MOST_EACH = 100_000_000;

    public static TokenPace of(Settings settings) {
        return new TokenPace(
                settings.has(Setting.TOKENS) ? settings.count(Setting.TOKENS) : 100,
                settings.has(Setting.TOKEN_RATE) ? settings.number(Setting.TOKEN_RATE) : 50);
    }

    public static boolean isSet(Settings settings) {
        return settings.has(Setting.TOKENS) || settings.has(Setting.TOKEN_RATE);
    }

    /** From the first token to the last. */
    public double seconds() {
        return (tokens - 1) / perSecond;
    }

    /** Only for a run with a source. */
    public void check(RunSpec spec) {
        if (spec.messagesEach() * tokens > MOST_EACH) {
            throw new LabException(
                    spec.title() + ": a client can get 100 million tokens in a run; lower tokens, rate or duration");
        }
        if (seconds() * 1000 >= spec.settings().time(Setting.DRAIN).toMillis()) {
            throw new LabException(String.format(
                    Locale.ROOT,
                    "%s: a reply takes %,.1f s, so the last would outlast the drain; raise drain or token-rate, or lower tokens",
                    spec.title(),
                    seconds()));
        }
    }
}
