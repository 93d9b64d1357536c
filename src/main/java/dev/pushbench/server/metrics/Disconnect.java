package dev.pushbench.server.metrics;

/** Why a stream or a parked poll lost its connection. */
public enum Disconnect {
    CLIENT,
    STALLED,
    TOO_LARGE,
    BAD_INPUT,
    SHUTDOWN,
    ERROR
}
