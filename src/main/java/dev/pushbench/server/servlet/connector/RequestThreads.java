package dev.pushbench.server.servlet.connector;

import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Reading a body and writing a reply block, so slow clients could take all of Tomcat's request threads. This adds
 * threads in their place. Only the monitor's thread resizes.
 */
final class RequestThreads {
    private volatile Supplier<@Nullable Executor> executor = () -> null;
    private int usualCore;
    private int usualMost;
    private boolean grown;

    void manage(Supplier<@Nullable Executor> executor) {
        this.executor = executor;
    }

    void resize(int blocked) {
        if (!(executor.get() instanceof ThreadPoolExecutor pool)) {
            return;
        }
        if (!grown) {
            usualCore = pool.getCorePoolSize();
            usualMost = pool.getMaximumPoolSize();
        }
        int size = usualMost + blocked;
        if (pool.getActiveCount() >= pool.getMaximumPoolSize() && size > pool.getMaximumPoolSize()) {
            grown = true;
            pool.setMaximumPoolSize(size);
            pool.setCorePoolSize(size); // Only this starts threads for requests that are queued already.
        } else if (grown && pool.getActiveCount() < usualMost / 2) {
            grown = false;
            pool.setCorePoolSize(usualCore);
            pool.setMaximumPoolSize(usualMost);
        }
    }
}
