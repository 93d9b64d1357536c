package dev.pushbench.lab.client.webtransport;

/** How the messages on a stream are told apart, since WebTransport leaves that to the application. */
enum Split {
    /** A line feed ends each, and the end of the stream ends the last. */
    LINES,
    /** Four bytes before each give its length, with the highest first. */
    LENGTH,
    /** The whole stream is one message. */
    NONE
}
