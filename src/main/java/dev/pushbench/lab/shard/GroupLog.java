package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import java.util.ArrayList;
import java.util.List;

/** The healthy users of one group on one transport, who are also among the run's. */
final class GroupLog {
    final Cohort messages = new Cohort();

    private final int part;
    private final String transport;
    private final LatencyLog netLatency = new LatencyLog();

    /** Answers are audited with the rest, but their times are of another kind. */
    private final List<Receiver> ofAnswers = new ArrayList<>();

    GroupLog(int part, String transport) {
        this.part = part;
        this.transport = transport;
    }

    void add(Subscriber subscriber) {
        if (subscriber.topic.definition.answers()) {
            ofAnswers.add(subscriber);
        } else {
            messages.subscribers.add(subscriber);
            subscriber.alsoTimeInto(messages.latency, netLatency);
        }
    }

    GroupAudit audit(Published published) {
        Audit audit = messages.audit(published);
        return new GroupAudit(
                part,
                transport,
                audit.delivery().plus(Receiver.delivery(ofAnswers)),
                audit.publishes(),
                audit.latency(),
                Times.of(netLatency.total(), 0));
    }
}
