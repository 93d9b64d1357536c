package dev.pushbench.server.cluster;

import dev.pushbench.server.topic.CapacityException;

/** Why a client is told to try again. Each text fits the 123 bytes of a WebSocket's close reason. */
enum RedisFailure {
    AWAY("Redis is unavailable"),
    UNSURE("Redis went away and may have stored the message; repeat a POST with the same Idempotency-Key"),
    LATE("Redis was slower than pushbench.redis.timeout"),
    BEHIND("Too many publishes are waiting for Redis"),
    FULL("Redis is out of memory; raise its maxmemory or lower pushbench.retention");

    private final String text;

    RedisFailure(String text) {
        this.text = text;
    }

    CapacityException exception() {
        return new CapacityException(text);
    }
}
