package dev.pushbench.lab.feed;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One of a server's own messages.
 *
 * @param key empty if the feed has no keys
 * @param number its sequence number, or else a hash of its content
 * @param time when the server says that it sent it
 */
@API(status = INTERNAL)
public record Event(String key, long number, @Nullable Instant time) {}
