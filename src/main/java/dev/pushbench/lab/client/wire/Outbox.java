package dev.pushbench.lab.client.wire;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.buffer.Envelope;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.targetfile.Protocol.SocketOutlet;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sending half of a session, which matches the server's answers to messages by their order. */
final class Outbox {
    /** Bounds what a server that never answers can cost the generator. */
    private static final int MOST_UNANSWERED = 100_000;

    final Receipts receipts;

    /** Whether its messages have bytes around them that may be no text. */
    final boolean binary;

    private final ErrorText errors;
    final SocketOutlet outlet;
    private final Envelope envelope;
    private final Queue<Integer> unanswered = new ArrayDeque<>(0);

    Outbox(ClientContext client, SocketOutlet outlet, Receipts receipts) {
        this.errors = client.errors();
        this.outlet = outlet;
        this.binary = outlet.frame().isBinary();
        this.envelope = new Envelope(outlet.frame(), client.variables());
        this.receipts = receipts;
    }

    boolean hasRoom() {
        return unanswered.size() < MOST_UNANSWERED;
    }

    /** Null if a saved value is missing, in which case the message counts as refused. */
    @Nullable
    ByteBuf envelop(byte[] payload, int ticket) {
        try {
            return envelope.around(payload);
        } catch (LabException missing) {
            receipts.refused(ticket, errors.describe(missing));
            return null;
        }
    }

    /** For a message that is about to be written. A framing may take it on itself to report the server's answer. */
    Wire.Receipt expect(int ticket, boolean answeredToFraming) {
        boolean answeredHere = !answeredToFraming && outlet.success() != null;
        if (answeredHere) {
            unanswered.add(ticket);
        }
        return new Wire.Receipt() {
            @Override
            public void carried() {
                if (!answeredHere && !answeredToFraming) {
                    receipts.carried(ticket);
                }
            }

            @Override
            public void resent() {
                receipts.resent(ticket);
            }
        };
    }

    boolean awaitsAnswers() {
        return !unanswered.isEmpty();
    }

    void hear(String text) {
        boolean wasFull = !hasRoom();
        int from = 0;
        while (awaitsAnswers() && from < text.length()) {
            Matcher success = find(outlet.success(), text, from);
            Matcher failure = find(outlet.failure(), text, from);
            if (failure != null && (success == null || failure.start() <= success.start())) {
                receipts.refused(unanswered.remove(), "the server answered " + errors.quote(text));
                from = Math.max(from + 1, failure.end());
            } else if (success != null) {
                receipts.acknowledged(unanswered.remove());
                from = Math.max(from + 1, success.end());
            } else {
                break;
            }
        }
        if (wasFull && hasRoom()) {
            receipts.senderReady();
        }
    }

    private static @Nullable Matcher find(@Nullable Pattern pattern, String text, int from) {
        Matcher matcher = pattern == null ? null : pattern.matcher(text);
        return matcher != null && matcher.find(from) ? matcher : null;
    }

    void broke(String cause) {
        while (awaitsAnswers()) {
            receipts.unanswered(unanswered.remove(), cause);
        }
        receipts.senderBroke(cause);
    }
}
