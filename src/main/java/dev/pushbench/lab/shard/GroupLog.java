package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.RunningFaults;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** The healthy users of one group on one transport, who are also among the run's. */
final class GroupLog {
    final Cohort messages = new Cohort();

    final RunningFaults runningFaults;

    final int part;
    private final String transport;
    private final NetLog netLatency = new NetLog();

    /** Answers are audited with the rest, but their times are of another kind. */
    private final List<Receiver> ofAnswers = new ArrayList<>();

    GroupLog(int part, String transport, RunningFaults ofRun) {
        this.runningFaults = new RunningFaults(ofRun);
        this.part = part;
        this.transport = transport;
    }

    void add(PlannedSubscriber subscriber) {
        if (subscriber.topic.definition.answers()) {
            ofAnswers.add(subscriber);
        } else {
            messages.subscribers.add(subscriber);
            subscriber.alsoTimeInto(messages.latency, netLatency);
        }
    }

    /** Empty if it has only publishers. */
    Optional<Interim.Group> interim() {
        return messages.subscribers.isEmpty()
                ? Optional.empty()
                : Optional.of(new Interim.Group(
                        part, transport, runningFaults.counts(), Times.of(messages.latency.total(), 0)));
    }

    GroupAudit audit(Published published, Histogram othersLateness) {
        Audit audit = messages.audit(published);
        return new GroupAudit(
                part,
                transport,
                audit.delivery().plus(Receiver.delivery(ofAnswers)),
                audit.publishes(),
                audit.latency(),
                Times.of(netLatency.total(othersLateness), 0));
    }
}
