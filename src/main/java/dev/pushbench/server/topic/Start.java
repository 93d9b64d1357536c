package dev.pushbench.server.topic;

/** Where a client asks delivery to begin. */
public sealed interface Start {
    /** With the next message to be published. */
    record Head() implements Start {}

    /** With the oldest message still retained. */
    record Oldest() implements Start {}

    /** With the message that follows a cursor. */
    record After(Cursor cursor) implements Start {}
}
