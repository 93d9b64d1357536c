package dev.pushbench.lab.result;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message that did not reach one client as it should.
 *
 * @param fault a {@link Fault}'s label
 * @param client the subscriber's number, as in {@code ${client}}
 * @param publisher the publisher's number, or the key of a server's own event
 * @param sequence absent for an event that has none
 * @param stamp the text by which the message can be found in a log; absent if the lab did not make it
 * @param time when it was due to be published; for a server's own event or a misrouted message, when it was noticed
 * @param lostForEveryone absent unless it was lost
 * @param nearReconnect whether its client was disconnected within a second of that time
 */
public record FaultyDelivery(
        String fault,
        int client,
        String topic,
        String publisher,
        @Nullable Long sequence,
        @Nullable String stamp,
        Instant time,
        @Nullable Boolean lostForEveryone,
        boolean nearReconnect) {}
