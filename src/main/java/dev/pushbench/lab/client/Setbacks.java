package dev.pushbench.lab.client;

/** Told, on the clients' threads, how they get over their troubles. */
public interface Setbacks {
    Setbacks IGNORED = new Setbacks() {
        @Override
        public void cutOff(String cause) {}

        @Override
        public void back(long nanosAway) {}

        @Override
        public void retried(String cause) {}
    };

    /** A WebSocket, an event stream or a series of polls that had worked has stopped. */
    void cutOff(String cause);

    /** The server has taken that client on again. */
    void back(long nanosAway);

    /** A publish is about to be sent again. */
    void retried(String cause);

    /** A client that was cut off has tried again and failed. */
    default void refused(String cause) {}

    /** A client that was cut off will not try again. */
    default void gaveUp(String cause) {}

    /** The server has ended an event stream in good order, and its client is about to ask for the next. */
    default void paused() {}

    /** That pause is over, and was a break if {@link #cutOff} says so. */
    default void unpaused() {}

    /** Something that is no fault in itself, but may be why no message arrives. */
    default void noticed(String hint) {}
}
