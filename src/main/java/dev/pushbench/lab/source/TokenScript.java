package dev.pushbench.lab.source;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Payloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apiguardian.api.API;

/** What the source sends in one run, and the replies that the run's clients are waiting for. Any thread may use it. */
@API(status = INTERNAL)
public final class TokenScript implements AutoCloseable {

    static final int TOKEN_BYTES = 16;

    /** They have a key of their own, so that a gateway which echoes the prompt is not taken to have sent a token. */
    final Payloads payloads = new Payloads(Payloads.newKey(), TOKEN_BYTES, 0, TOKEN_BYTES);

    final int tokens;
    final double intervalNanos;

    private final Payloads prompts;
    private final Consumer<TokenScript> onClose;
    private final Map<Prompt, TokenTrace> awaited = new ConcurrentHashMap<>();

    /** A publisher's message with that sequence number. */
    record Prompt(int publisher, int sequence) {}

    TokenScript(Payloads prompts, int tokens, double perSecond, Consumer<TokenScript> onClose) {
        this.prompts = prompts;
        this.tokens = tokens;
        this.intervalNanos = 1e9 / perSecond;
        this.onClose = onClose;
    }

    /** Call it before the prompt is sent. */
    public TokenTrace expect(int publisher, int sequence) {
        Prompt prompt = new Prompt(publisher, sequence);
        TokenTrace trace = new TokenTrace(this, prompt);
        awaited.put(prompt, trace);
        return trace;
    }

    public String stampOf(int publisher, int prompt, int token) {
        return payloads.stampOf(publisher, prompt * tokens + token);
    }

    public int tokens() {
        return tokens;
    }

    /** The last awaited prompt in the request counts, since a gateway may put the conversation so far before it. */
    Optional<TokenTrace> find(byte[] request) {
        List<TokenTrace> found = new ArrayList<>(1);
        prompts.scan(
                request,
                0,
                request.length,
                (publisher, sequence, intact) -> Optional.ofNullable(awaited.get(new Prompt(publisher, sequence)))
                        .ifPresent(found::add));
        return found.stream().reduce((earlier, later) -> later);
    }

    void forget(Prompt prompt) {
        awaited.remove(prompt);
    }

    @Override
    public void close() {
        onClose.accept(this);
    }
}
