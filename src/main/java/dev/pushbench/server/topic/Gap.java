package dev.pushbench.server.topic;

/** Stands in for messages that a client cannot have. Delivery goes on after {@link #cursor()}. */
public sealed interface Gap {
    Cursor cursor();

    /** The log has dropped exactly {@code missed} messages that followed the client's cursor. */
    record Expired(long missed, Cursor cursor) implements Gap {}

    /** The client's cursor belongs to another epoch or lies ahead of the log. */
    record Reset(Cursor cursor) implements Gap {}
}
