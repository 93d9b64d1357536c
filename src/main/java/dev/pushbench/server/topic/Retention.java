package dev.pushbench.server.topic;

import java.time.Duration;

/**
 * Upper bounds on history: three for each topic, and two for all together.
 *
 * @param totalBytes beyond this the oldest messages of all topics go, except each topic's newest
 * @param ceilingBytes beyond this publishes are refused, which only those newest messages can bring about
 */
public record Retention(int messages, long bytes, Duration age, long totalBytes, long ceilingBytes) {}
