package dev.pushbench.lab.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.workload.Slice;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Drives several runs at once with no Gatling around them, and lets the caller act while they are under load. */
@API(status = INTERNAL)
public final class SideBySideDriver {
    private static final long LEAVING_SECONDS = 5;

    private final List<Run> runs;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<?>> members = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Throwable> crash = new AtomicReference<>();
    private final ScheduledExecutorService door =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("lab-arrivals", true));

    /** What the calling thread does from the start of the load. The drain waits for it. */
    public interface Interlude {
        void perform() throws InterruptedException;
    }

    private SideBySideDriver(List<Run> runs) {
        this.runs = runs;
    }

    /** However it ends, the runs are finished. If one fails before the load, none gets a load. */
    public static List<RunResult> drive(List<Run> runs, Interlude underLoad) throws InterruptedException {
        SideBySideDriver driver = new SideBySideDriver(runs);
        try {
            driver.perform(underLoad);
        } catch (InterruptedException | RuntimeException | Error e) {
            driver.abandon();
            throw e;
        }
        return driver.finish();
    }

    private void perform(Interlude underLoad) throws InterruptedException {
        startEach(run -> {
            Phase.beforeClients(run.topology().startsEmpty()).forEach(run::perform);
            if (!run.topology().startsEmpty()) {
                admit(run);
                Phase.besideClients(false).stream()
                        .takeWhile(phase -> phase != Phase.LOAD)
                        .forEach(run::perform);
            }
        });
        awaitEach();
        if (runs.stream().anyMatch(Run::hasFailed)) {
            runs.forEach(run -> run.giveUp("it was not made, since another run could not start"));
            return;
        }
        startEach(run -> {
            if (run.topology().startsEmpty()) {
                admit(run);
            }
            run.perform(Phase.LOAD);
        });
        underLoad.perform();
        awaitEach();
        startEach(run -> List.of(Phase.DRAIN, Phase.AFTER).forEach(run::perform));
        awaitEach();
    }

    private void admit(Run run) {
        run.arrivals().forEach((group, arrivals) -> {
            List<Member> all = run.group(group);
            for (int index = 0; index < all.size(); index++) {
                Member member = all.get(index);
                door.schedule(
                        () -> members.add(PlainDriver.visit(member)),
                        arrivals.of(index, all.size(), Slice.WHOLE).toNanos(),
                        TimeUnit.NANOSECONDS);
            }
        });
        run.pinger().map(Pinger::ping).ifPresent(members::add);
    }

    private void startEach(Consumer<Run> work) {
        for (Run run : runs) {
            Thread thread = new Thread(() -> work.accept(run), "lab-phases");
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((ended, cause) -> crash.compareAndSet(null, cause));
            threads.add(thread);
            thread.start();
        }
    }

    private void awaitEach() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
        threads.clear();
        Throwable cause = crash.get();
        if (cause != null) {
            throw new IllegalStateException("a phase of the run broke", cause);
        }
    }

    private void abandon() {
        threads.forEach(Thread::interrupt);
        while (threads.stream().anyMatch(Thread::isAlive)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        runs.forEach(run -> run.giveUp("it was given up"));
        finish();
    }

    private List<RunResult> finish() {
        door.shutdownNow();
        List<RunResult> results = runs.stream().map(Run::finish).toList();
        try {
            CompletableFuture.allOf(members.toArray(CompletableFuture<?>[]::new))
                    .get(LEAVING_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException stillThere) {
            // The results are in, and closing the loops ends any connection that is left.
        }
        return results;
    }
}
