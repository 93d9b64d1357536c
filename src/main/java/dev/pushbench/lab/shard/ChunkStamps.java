package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Schedule;
import org.jspecify.annotations.Nullable;

/** The stamps of a chunk's messages, found and checked once for all the subscribers that get the very same bytes. */
final class ChunkStamps {
    private final Payloads payloads;
    private final int[] publishers;
    private final int[] sequences;
    private boolean usual = true;
    private boolean consecutive = true;

    /** Not their topic, since a chunk outlasts its run and would keep all its clients on the heap. */
    private Schedule @Nullable [] timedBy;

    private @Nullable SendTimes times;

    private ChunkStamps(ParsedChunk chunk, Payloads payloads) {
        this.payloads = payloads;
        this.publishers = new int[chunk.messages()];
        this.sequences = new int[chunk.messages()];
        for (int i = 0; i < chunk.messages() && usual; i++) {
            int message = i;
            int stamps = payloads.scan(chunk.bytes(), chunk.from(i), chunk.to(i), (publisher, sequence, intact) -> {
                publishers[message] = publisher;
                sequences[message] = sequence;
                usual &= intact;
            });
            usual &= stamps == 1;
            consecutive &= publishers[i] == publishers[0] && sequences[i] == sequences[0] + i;
        }
    }

    /** Null unless each message has one stamp and is intact. */
    static @Nullable ChunkStamps of(ParsedChunk chunk, Payloads payloads) {
        ChunkStamps stamps = chunk.findings instanceof ChunkStamps known && known.payloads == payloads
                ? known
                : findIn(chunk, payloads);
        return stamps.usual ? stamps : null;
    }

    private static ChunkStamps findIn(ParsedChunk chunk, Payloads payloads) {
        ChunkStamps stamps = new ChunkStamps(chunk, payloads);
        chunk.findings = stamps;
        return stamps;
    }

    /** Null unless they follow each other, and {@link SendTimes#of} takes them. */
    @Nullable
    SendTimes sendTimes(LocalTopic topic) {
        if (consecutive && timedBy != topic.schedules) {
            timedBy = topic.schedules;
            times = SendTimes.of(topic, publishers[0], sequences[0], sequences.length);
        }
        return times;
    }

    void reportTo(Payloads.Finder finder) {
        for (int i = 0; i < sequences.length; i++) {
            finder.found(publishers[i], sequences[i], true);
        }
    }
}
