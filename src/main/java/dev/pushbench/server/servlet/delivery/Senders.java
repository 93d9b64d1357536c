package dev.pushbench.server.servlet.delivery;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.config.Settings;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apiguardian.api.API;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/**
 * The threads that write to subscribers. A write blocks while its client is slow, so the pool grows by the threads that
 * wait, and is otherwise no larger than the processors can use.
 */
@Component
public final class Senders implements DisposableBean {
    @API(status = INTERNAL)
    public static final int MOST_BLOCKED = 1000;

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final AtomicInteger started = new AtomicInteger();
    private final int usualSize;
    private final ThreadPoolExecutor pool;

    Senders(Settings settings) {
        usualSize = requireNonNullElse(
                settings.eventLoops(), 2 * Runtime.getRuntime().availableProcessors());
        pool = new ThreadPoolExecutor(
                usualSize,
                usualSize,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                this::newThread,
                new ThreadPoolExecutor.DiscardPolicy());
    }

    private Thread newThread(Runnable worker) {
        Runnable listed = () -> {
            threads.add(Thread.currentThread());
            try {
                worker.run();
            } finally {
                threads.remove(Thread.currentThread());
            }
        };
        Thread thread = new Thread(listed, "pushbench-sender-" + started.incrementAndGet());
        thread.setDaemon(true);
        // With the class loader of the request that started it, Tomcat would report it as a leak.
        thread.setContextClassLoader(Senders.class.getClassLoader());
        return thread;
    }

    public void execute(Runnable task) {
        try {
            pool.execute(task);
        } catch (OutOfMemoryError noNewThread) {
            pool.getQueue().add(task); // The threads that there are will get to it.
        }
    }

    /** Call it often, from one thread. Adding two for each that waits gets past many slow clients in a few calls. */
    public void resize() {
        long running = threads.stream()
                .filter(thread -> thread.getState() == Thread.State.RUNNABLE)
                .count();
        int blocked = (int) Math.max(0, pool.getActiveCount() - running);
        int size = usualSize + Math.min(2 * blocked, MOST_BLOCKED);
        if (size > pool.getCorePoolSize()) {
            pool.setMaximumPoolSize(size);
            pool.setCorePoolSize(size);
        } else if (size < pool.getCorePoolSize()) {
            pool.setCorePoolSize(size);
            pool.setMaximumPoolSize(size);
        }
    }

    @Override
    public void destroy() {
        pool.shutdownNow();
    }
}
