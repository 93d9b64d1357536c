package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import java.util.List;
import org.apiguardian.api.API;

/**
 * A stream of messages, all of which each subscriber must get.
 *
 * @param firstPublisher publishers are numbered through the whole run, and those of a topic consecutively
 * @param paces one for each publisher
 * @param answers whether each message answers the one with the same sequence number, and is timed from that
 * @param part the index of its group in the run's mix, or else 0
 */
@API(status = INTERNAL)
public record Topic(int number, int firstPublisher, List<Pace> paces, boolean answers, int part) {
    long messages(Duration load) {
        return paces.stream().mapToLong(pace -> pace.count(load)).sum();
    }
}
