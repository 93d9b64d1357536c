package dev.pushbench.lab.measure;

import dev.pushbench.lab.result.Publishes;
import java.util.List;

/** What became of one publisher's messages. One thread at a time may use it. */
public final class PublishLog {
    private final Ranges sent = new Ranges();
    private final Ranges acknowledged = new Ranges();
    private final Ranges refused = new Ranges();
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

    /** The messages that every subscriber must have: those the server took, and those that reached anyone. */
    public Ranges expected(int publisher, List<Ledger> audience) {
        Ranges expected = acknowledged.plus(carried);
        for (int i = 0; i < audience.size() && expected.size() < sent.size(); i++) {
            expected = expected.plus(audience.get(i).seen(publisher));
        }
        return expected;
    }

    public Publishes summary(int scheduled, Ranges expected) {
        long refusals = refused.minus(expected).size();
        return new Publishes(
                scheduled, expected.size(), refusals, sent.minus(expected).size() - refusals, scheduled - sent.size());
    }
}
