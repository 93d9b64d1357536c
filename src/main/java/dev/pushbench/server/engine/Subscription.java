package dev.pushbench.server.engine;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;

/** A client that has passed every check, what it wants, and the meters of its transport. */
public record Subscription(Topic topic, Start start, Link link, TransportMeters meters) {}
