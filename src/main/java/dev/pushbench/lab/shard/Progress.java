package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.Traffic;
import org.apiguardian.api.API;

/**
 * The counters of one or more shards at one moment.
 *
 * @param connected users that have opened all their connections, whether or not they are still there
 * @param traffic its {@code mostOpen} adds the shards' peaks, even if they came at different times
 */
@API(status = INTERNAL)
public record Progress(
        long connected,
        long received,
        Traffic.Counts traffic,
        Failures connectFailures,
        Failures disconnects,
        Failures publishFailures,
        Breaks breaks) {

    public Progress plus(Progress other) {
        return new Progress(
                connected + other.connected,
                received + other.received,
                new Traffic.Counts(
                        traffic.bytesIn() + other.traffic.bytesIn(),
                        traffic.bytesOut() + other.traffic.bytesOut(),
                        traffic.reads() + other.traffic.reads(),
                        traffic.opened() + other.traffic.opened(),
                        traffic.open() + other.traffic.open(),
                        traffic.mostOpen() + other.traffic.mostOpen()),
                connectFailures.plus(other.connectFailures),
                disconnects.plus(other.disconnects),
                publishFailures.plus(other.publishFailures),
                breaks.plus(other.breaks));
    }
}
