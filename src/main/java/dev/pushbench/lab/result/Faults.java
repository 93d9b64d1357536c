package dev.pushbench.lab.result;

import java.util.List;

/**
 * Which messages the audit found fault with.
 *
 * @param total faulty deliveries, where further copies of a duplicate count once
 * @param nearReconnect those whose client was disconnected within a second of the message
 * @param lostForEveryone messages that no subscriber got
 * @param lostForSome messages that some subscribers got and others did not
 * @param first the earliest, as far as the result's {@link #MOST_LISTED} had room for them
 */
public record Faults(
        long total, long nearReconnect, long lostForEveryone, long lostForSome, List<FaultyDelivery> first) {
    /** In all the runs of a result together. */
    public static final int MOST_LISTED = 10_000;
}
