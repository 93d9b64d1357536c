package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apiguardian.api.API;

/** Tells the user how an input was read, where it could have been meant another way. */
@API(status = INTERNAL)
public final class Notices {
    private static final ThreadLocal<Consumer<String>> LISTENER = ThreadLocal.withInitial(() -> notice -> {});

    private Notices() {}

    /** Does the reading on this thread. The listener gets each notice once, however often an input is read. */
    public static <T> T sentTo(Consumer<String> listener, Supplier<T> reading) {
        Consumer<String> outer = LISTENER.get();
        Set<String> sent = new HashSet<>();
        LISTENER.set(notice -> {
            if (sent.add(notice)) {
                listener.accept(notice);
            }
        });
        try {
            return reading.get();
        } finally {
            LISTENER.set(outer);
        }
    }

    static void add(String notice) {
        LISTENER.get().accept(notice);
    }
}
