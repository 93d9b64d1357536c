package dev.pushbench.lab.client.framing.centrifugo;

import java.util.List;
import java.util.Map;

/** One line from the server, as far as the lab cares for it. */
sealed interface Reply {

    record Ping() implements Reply {}

    /** The answer to a command that failed. */
    record Failure(long id, Problem problem) implements Reply {}

    /** Its subscriptions, by channel, are those that the server made by itself. */
    record Connected(int pingSeconds, boolean wantsPong, Map<String, Subscription> subscriptions) implements Reply {}

    record Subscribed(long id, Subscription subscription) implements Reply {}

    record Pushed(String channel, Publication publication) implements Reply {}

    record Unsubscribed(String channel, Problem problem) implements Reply {}

    record Disconnected(Problem problem) implements Reply {}

    /** The answer to any other command, or any other push, which has an id of 0. */
    record Other(long id) implements Reply {}

    record Problem(long code, String words) {}

    /** Its data is the JSON value between those two places. */
    record Publication(int from, int to, long offset, String epoch) {}

    record Subscription(
            boolean recoverable,
            boolean wasRecovering,
            boolean recovered,
            String epoch,
            long offset,
            List<Publication> publications) {}
}
