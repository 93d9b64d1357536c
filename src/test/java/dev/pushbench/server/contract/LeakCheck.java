package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tracks every Netty buffer from its creation on, and fails on closing if one was dropped without being released. */
final class LeakCheck implements AutoCloseable {
    private final ResourceLeakDetector.Level previous = ResourceLeakDetector.getLevel();
    private final List<String> leaks = new CopyOnWriteArrayList<>();

    LeakCheck() {
        collect(); // Whatever other tests in this JVM leaked is not ours.
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> leaks.add(records));
    }

    @Override
    public void close() {
        collect();
        ByteBufUtil.setLeakListener(null);
        ResourceLeakDetector.setLevel(previous);
        assertThat(leaks).as("leaked buffers").isEmpty();
    }

    /** The second collection ensures that all references cleared by the first have been queued. */
    private static void collect() {
        for (int round = 0; round < 2; round++) {
            ReferenceQueue<Object> queue = new ReferenceQueue<>();
            WeakReference<Object> sentinel = new WeakReference<>(new Object(), queue);
            System.gc();
            Service.eventually(() -> assertThat((Object) queue.poll()).isSameAs(sentinel));
        }
        ByteBufAllocator.DEFAULT.directBuffer(1).release(); // Netty reports leaks when it next tracks a buffer.
    }
}
