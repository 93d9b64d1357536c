package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.rtc.Packets;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * All that one or more shards measured.
 *
 * @param answers the messages that answer others, timed from those
 * @param misbehaving the bad clients, which {@code messages} leaves out
 * @param channelOverhead what data channels carried beyond their messages, in load and drain
 * @param feed from the one shard that listened to the server's own events, if any did
 * @param streams null unless replies were streamed
 * @param groups empty unless the run reports any
 * @param remote those of {@code messages} that were sent in another shard than they came to
 */
@API(status = INTERNAL)
public record ShardResult(
        Progress totals,
        Audit messages,
        Audit answers,
        Map<Misbehaviour, Audit> misbehaving,
        FaultTally faults,
        Connecting connecting,
        Generator generator,
        Packets channelOverhead,
        @Nullable FeedResult feed,
        @Nullable StreamResult streams,
        List<GroupAudit> groups,
        RemoteArrivals remote) {

    /**
     * How long connections took, and what they negotiated.
     *
     * @param steps those before connecting, by name and in order; the ones that failed count as missing
     */
    public record Connecting(
            Times connect, Times tls, Times reconnect, List<String> negotiated, Map<String, Times> steps) {
        Connecting plus(Connecting other) {
            Map<String, Times> allSteps = new LinkedHashMap<>(steps);
            other.steps.forEach((name, times) -> allSteps.merge(name, times, Times::plus));
            return new Connecting(
                    connect.plus(other.connect),
                    tls.plus(other.tls),
                    reconnect.plus(other.reconnect),
                    Stream.concat(negotiated.stream(), other.negotiated.stream())
                            .distinct()
                            .sorted()
                            .toList(),
                    allSteps);
        }
    }

    /**
     * The generator's own part.
     *
     * @param netLatency the latency of {@code messages} less the generator's delay
     * @param memoryShortage set if clients were dropped for want of memory
     */
    public record Generator(
            Times lateness,
            Times loopLag,
            Times netLatency,
            Times netConnect,
            @Nullable String memoryShortage) {
        Generator plus(Generator other) {
            return new Generator(
                    lateness.plus(other.lateness),
                    loopLag.plus(other.loopLag),
                    netLatency.plus(other.netLatency),
                    netConnect.plus(other.netConnect),
                    memoryShortage == null ? other.memoryShortage : memoryShortage);
        }
    }

    public ShardResult plus(ShardResult other) {
        Map<Misbehaviour, Audit> bad = new EnumMap<>(Misbehaviour.class);
        bad.putAll(misbehaving);
        other.misbehaving.forEach((kind, audit) -> bad.merge(kind, audit, Audit::plus));
        return new ShardResult(
                totals.plus(other.totals),
                messages.plus(other.messages),
                answers.plus(other.answers),
                bad,
                faults.plus(other.faults),
                connecting.plus(other.connecting),
                generator.plus(other.generator),
                channelOverhead.plus(other.channelOverhead),
                feed == null ? other.feed : feed,
                streams == null ? other.streams : other.streams == null ? streams : streams.plus(other.streams),
                GroupAudit.merged(groups, other.groups),
                remote.plus(other.remote));
    }
}
