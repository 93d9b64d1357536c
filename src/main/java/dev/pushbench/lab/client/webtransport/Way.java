package dev.pushbench.lab.client.webtransport;

import dev.pushbench.rtc.Reliability;

/** How messages travel in one direction of a session. */
enum Way {
    STREAM(Reliability.RELIABLE),
    /** One for each message. */
    STREAMS(Reliability.UNORDERED),
    DATAGRAMS(Reliability.UNRELIABLE);

    final Reliability promise;

    Way(Reliability promise) {
        this.promise = promise;
    }
}
