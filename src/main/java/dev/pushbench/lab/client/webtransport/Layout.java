package dev.pushbench.lab.client.webtransport;

/**
 * How one connection uses its session.
 *
 * @param sendOn the way of all that the client sends
 * @param opensStream whether the client opens its two-way stream before it has anything to send
 */
record Layout(Split reads, Split writes, Way sendOn, boolean opensStream) {
    /** For a subscriber that publishes too. */
    Layout sendingAs(Layout outlet) {
        return new Layout(reads, outlet.writes, outlet.sendOn, opensStream);
    }
}
