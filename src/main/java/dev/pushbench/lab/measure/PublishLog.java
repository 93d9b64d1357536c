package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Publishes;
import java.util.List;
import org.apiguardian.api.API;

/** What became of one publisher's messages. One thread at a time may use it. */
public final class PublishLog {
    private final Ranges sent = new Ranges();
    private final Ranges acknowledged = new Ranges();
    private final Ranges refused = new Ranges();
    private final Ranges resent = new Ranges();
    private Ranges carried = new Ranges();

    public void sent(int sequence) {
        sent.add(sequence);
    }

    public void acknowledged(int sequence) {
        acknowledged.add(sequence);
    }

    public void refused(int sequence) {
        refused.add(sequence);
    }

    /** It went out on a connection that gives no acknowledgements. */
    public void carried(int sequence) {
        carried.add(sequence);
    }

    /** Nobody knows how much of what a broken connection carried was read. */
    public void connectionBroke() {
        carried = new Ranges();
    }

    /** It went out once more, with nothing to tell the server that it is the same message. */
    public void resent(int sequence) {
        resent.add(sequence);
    }

    /** With all that reached anyone in the audience, which knows the publisher by that index. */
    @API(status = INTERNAL)
    public PublishOutcome outcome(int publisher, List<Ledger> audience) {
        Ranges seen = new Ranges();
        // An empty log stands for a publisher elsewhere, of which only the audience knows anything.
        for (int i = 0; i < audience.size() && (sent.isEmpty() || seen.size() < sent.size()); i++) {
            seen = seen.plus(audience.get(i).seen(publisher));
        }
        return new PublishOutcome(sent, acknowledged.plus(carried).plus(seen), seen, refused, resent);
    }

    /** The messages that every subscriber must have: those the server took, and those that reached anyone. */
    public Ranges expected(int publisher, List<Ledger> audience) {
        return outcome(publisher, audience).accepted();
    }

    public Publishes summary(int scheduled, Ranges expected) {
        return new PublishOutcome(sent, expected, new Ranges(), refused, resent).summary(scheduled);
    }
}
