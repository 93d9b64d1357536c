package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Told, on the clients' threads, how they get over their troubles. */
@API(status = INTERNAL)
public interface RecoveryListener {
    RecoveryListener IGNORED = new RecoveryListener() {
        @Override
        public void cutOff(String cause) {}

        @Override
        public void back(long nanosAway) {}

        @Override
        public void retried(String cause) {}
    };

    /** A stream or a series of polls that had worked has stopped. */
    void cutOff(String cause);

    /** The server has taken that client on again. */
    void back(long nanosAway);

    /** A publish is about to be sent again. */
    void retried(String cause);

    /** A client that was cut off has tried again and failed. */
    default void refused(String cause) {}

    /** A client that was cut off will not try again. */
    default void gaveUp(String cause) {}

    /** The server has ended a stream in good order, and its client is about to ask for the next. */
    default void paused() {}

    /** That pause is over, and was a break if {@link #cutOff} says so. */
    default void unpaused() {}

    /** Something that is no fault in itself, but may be why no message arrives. */
    default void noticed(String hint) {}
}
