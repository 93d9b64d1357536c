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
}
