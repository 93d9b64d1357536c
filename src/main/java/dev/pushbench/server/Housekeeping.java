package dev.pushbench.server;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.Topics;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The periodic work that belongs to no connection: tidying topics, and noticing that the parent process has gone. */
@Component
final class Housekeeping implements DisposableBean {
    private static final Duration PARENT_CHECK = Duration.ofMillis(500);
    private static final Logger log = LoggerFactory.getLogger(Housekeeping.class);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "pushbench-housekeeping");
        thread.setDaemon(true);
        return thread;
    });
    private final Settings settings;
    private final Topics topics;
    private final Store store;

    Housekeeping(Settings settings, Topics topics, Store store) {
        this.settings = settings;
        this.topics = topics;
        this.store = store;
    }

    @EventListener
    void start(ApplicationReadyEvent ready) {
        long tidyMillis = Math.max(10, Math.min(1000, settings.topicExpiry().toMillis() / 4));
        timer.scheduleWithFixedDelay(topics::tidy, tidyMillis, tidyMillis, TimeUnit.MILLISECONDS);
        timer.scheduleWithFixedDelay(store::tidy, tidyMillis, tidyMillis, TimeUnit.MILLISECONDS);
        Long pid = settings.parentPid();
        if (pid != null) {

            ParentProcess parent = new ParentProcess(pid);
            Runnable check = () -> {
                if (parent.hasEnded()) {
                    log.info("Shutting down, since process {} (pushbench.parent-pid) has ended", pid);
                    ready.getApplicationContext().close();
                }
            };
            timer.scheduleWithFixedDelay(check, 0, PARENT_CHECK.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void destroy() {
        timer.shutdown();
    }
}
