package dev.pushbench.lab.plan;

/** What stands between the sending and the receiving peers of the gateway scenario. */
public enum GatewayMode {
    /** Nothing: each sender has a channel to a receiver of its own. */
    DIRECT,
    /** The gateway copies each sender's channel to one outgoing channel. */
    FORWARD,
    /** The gateway collects all senders' messages for 250 ms, and sends them to one receiver as one. */
    MULTIPLEX,
    /** Each message holds ten readings, and the gateway gives one to each of ten receivers. */
    DEMULTIPLEX;

    private static final int READINGS = 10;

    public int receivers(int senders) {
        return switch (this) {
            case DIRECT, FORWARD -> senders;
            case MULTIPLEX -> Math.min(senders, 1);
            case DEMULTIPLEX -> senders == 0 ? 0 : READINGS;
        };
    }

    /** How many readings a sender puts in one message, and so how many receivers each of its messages reaches. */
    public int readings() {
        return this == DEMULTIPLEX ? READINGS : 1;
    }
}
