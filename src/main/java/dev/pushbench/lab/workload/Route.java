package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;

/** The way that a participant's messages take. */
@API(status = INTERNAL)
public sealed interface Route {
    Route TOPICS = new Topics();
    Route ECHO = new Echo();
    Route FEED = new Feed();
    Route REPLIES = new Replies();

    /** Through the server's topics. */
    record Topics() implements Route {}

    /** To the server's echo route and back. */
    record Echo() implements Route {}

    /** From the server, which makes the messages itself. Their topic has no publisher. */
    record Feed() implements Route {}

    /** To the server as prompts, each of which it answers with a stream of tokens. */
    record Replies() implements Route {}

    /** Over data channels to the participants with these numbers, and to those that call it. */
    record Direct(List<Integer> calls) implements Route {}

    /** Over a data channel to a gateway, with so many copies of each message in one. */
    record Gateway(int copies) implements Route {}
}
