package dev.pushbench.server.topic;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A topic's listeners. Joining and leaving take constant time, since each of the reactor engine's long polls does both
 * for every message. Any thread may call any method, also while it is being told of a message.
 */
final class Listeners {
    private static final Topic.Listener[] NONE = {};

    private final Set<Topic.Listener> all = new LinkedHashSet<>();

    /** Null after a change. It is copied once for the next message, and not for each change. */
    private volatile Topic.Listener @Nullable [] snapshot = NONE;

    synchronized void add(Topic.Listener listener) {
        all.add(listener);
        snapshot = null;
    }

    synchronized void remove(Topic.Listener listener) {
        all.remove(listener);
        snapshot = null;
    }

    Topic.Listener[] snapshot() {
        Topic.Listener[] current = snapshot;
        return current != null ? current : copy();
    }

    private synchronized Topic.Listener[] copy() {
        Topic.Listener[] current = all.toArray(NONE);
        snapshot = current;
        return current;
    }
}
