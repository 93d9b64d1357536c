package dev.pushbench.lab.result;

/**
 * What became of the scheduled publishes. Only accepted ones are expected to arrive.
 *
 * @param accepted acknowledged, sent on a connection that stayed healthy, or seen by anyone
 * @param unknown sent, with no sign of what the server did
 * @param unsent still waiting behind earlier ones when the drain ended, or due after their connection broke
 */
public record Publishes(long scheduled, long accepted, long refused, long unknown, long unsent) {
    public static final Publishes NONE = new Publishes(0, 0, 0, 0, 0);

    public Publishes plus(Publishes other) {
        return new Publishes(
                scheduled + other.scheduled,
                accepted + other.accepted,
                refused + other.refused,
                unknown + other.unknown,
                unsent + other.unsent);
    }
}
