package dev.pushbench.lab.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Delivery;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apiguardian.api.API;

/**
 * The tokens of one reply: when the source sent each, and which arrived. The source's threads write the times, and one
 * client's thread does all else.
 */
@API(status = INTERNAL)
public final class TokenTrace {

    /** Why a reply is no good whose tokens the source was never asked for. */
    public static final String NEVER_ASKED =
            "the request never reached the lab's source; is that the gateway's upstream, and does it pass the prompt on?";

    private final TokenScript script;
    private final TokenScript.Prompt prompt;
    private final int firstSequence;
    private final AtomicLongArray sentNanos;
    private final Ledger ledger = new Ledger(1);
    private volatile int sent;

    /** The start of a token whose rest has yet to come, since a gateway may cut the text anew. */
    private String unfinished = "";

    /** Told of the tokens in a reply's text. */
    public interface Listener {

        /** For the first time. */
        void arrived(long sentNanos);

        /** That token of the reply to another prompt. */
        void misrouted(int publisher, int prompt, int token);
    }

    TokenTrace(TokenScript script, TokenScript.Prompt prompt) {
        this.script = script;
        this.prompt = prompt;
        this.firstSequence = prompt.sequence() * script.tokens;
        this.sentNanos = new AtomicLongArray(script.tokens);
    }

    TokenScript script() {
        return script;
    }

    /**
     * A word and a space, for gateways that pass on whole words. Where a gateway asks again, the first time stands: the
     * wait for its second try is its own.
     */
    synchronized String send(int token) {
        String text = new String(script.payloads.make(prompt.publisher(), firstSequence + token), US_ASCII) + " ";
        if (token == sent) {
            sentNanos.set(token, System.nanoTime());
            sent = token + 1;
        }
        return text;
    }

    /** How many tokens the source has sent; none if the request never reached it. */
    public int sent() {
        return sent;
    }

    /** When the token was sent, or would have been had the reply gone on. Only once any was. */
    public long sentAt(int token) {
        int last = Math.min(token, sent - 1);
        return sentNanos.get(last) + (long) ((token - last) * script.intervalNanos);
    }

    /** Takes the next piece of the reply's text. */
    public void receive(String text, Listener listener) {
        String all = unfinished + text;
        int mark = all.lastIndexOf('~');
        int end = mark >= 0 && all.length() - mark < TokenScript.TOKEN_BYTES ? mark : all.length();
        unfinished = all.substring(end);
        byte[] bytes = all.substring(0, end).getBytes(UTF_8);
        script.payloads.scan(bytes, 0, bytes.length, (publisher, sequence, intact) -> {
            int token = sequence - firstSequence;
            if (publisher != prompt.publisher() || token < 0 || token >= sent) {
                ledger.countMisrouted();
                listener.misrouted(publisher, sequence / script.tokens, sequence % script.tokens);
            } else if (ledger.arrive(0, token, intact)) {
                listener.arrived(sentNanos.get(token));
            }
        });
    }

    /** The tokens that have arrived, counted from 0. */
    public Ranges seen() {
        return ledger.seen(0);
    }

    /** Ends the reply, of which so many tokens were owed. */
    public Delivery settle(int owed, Ledger.FaultVisitor faults) {
        script.forget(prompt);
        List<Ranges> expected = List.of(Ranges.of(0, owed));
        ledger.visitFaults(expected, faults);
        return ledger.audit(expected);
    }
}
