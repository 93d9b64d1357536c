package dev.pushbench.junit;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.EmbeddedRuns;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends traffic through a service, and audits what each client gets.
 *
 * <pre>{@code
 * Load.on(Target.at("http://127.0.0.1:" + port).sse("/events/${topic}", "/publish/${topic}"))
 *         .with(Traffic.broadcast().clients(20).perSecond(50))
 *         .run()
 *         .assertPassed();
 * }</pre>
 *
 * It cannot be changed; each method returns a new one.
 */
public final class Load {
    private final Target target;
    private final List<Traffic> traffic;
    private final List<Cue> cues;
    private final @Nullable Path folder;

    /** Something that the test does under load, such as restarting a container. */
    @FunctionalInterface
    public interface Action {
        /** Runs on the test's own thread. What it throws ends the load, and fails the test. */
        void perform() throws Throwable;
    }

    /** @param time from the start of the load, given the load's length */
    private record Cue(UnaryOperator<Duration> time, Action action) {}

    private Load(Target target, List<Traffic> traffic, List<Cue> cues, @Nullable Path folder) {
        this.target = target;
        this.traffic = traffic;
        this.cues = cues;
        this.folder = folder;
    }

    /** A load on that service, with no traffic yet. */
    public static Load on(Target target) {
        return new Load(requireNonNull(target), List.of(), List.of(), null);
    }

    /** Adds traffic. All that is added goes on at the same time, each run on topics of its own. */
    public Load with(Traffic more) {
        return new Load(target, plus(traffic, more), cues, folder);
    }

    /** Acts halfway through the load. See {@link #at}. */
    public Load midway(Action action) {
        return cue(length -> length.dividedBy(2), action);
    }

    /**
     * Acts so long after the load has started, or once the action before it has returned. The publishers keep their
     * schedule meanwhile, and no message counts as lost before the last action is over.
     */
    public Load at(Duration time, Action action) {
        requireNonNull(time);
        return cue(length -> time, action);
    }

    private Load cue(UnaryOperator<Duration> time, Action action) {
        return new Load(target, traffic, plus(cues, new Cue(time, requireNonNull(action))), folder);
    }

    /** Where the result and the report go, in place of a folder under {@code target/pushbench} named after the test. */
    public Load reportTo(Path folder) {
        return new Load(target, traffic, cues, requireNonNull(folder));
    }

    /**
     * Connects the clients, sends the traffic, waits for late messages and writes the report. A fault throws nothing here,
     * so go on with {@link Audit#assertPassed}. An interrupt, as from a test's timeout, ends it at once.
     *
     * @throws LabException if a setting or the target is wrong, or the service cannot be reached
     */
    public Audit run() {
        if (traffic.isEmpty()) {
            throw new LabException("the load has no traffic; add some, as in with(Traffic.broadcast())");
        }
        String name = CallingTest.name();
        ContainerPort container = target.container();
        // Only an action can move a container to another port, so other tests are spared the relay's delay.
        Link link = container == null || cues.isEmpty() ? null : new Link(container::address);
        try {
            EmbeddedRuns runs =
                    new EmbeddedRuns(name, CallingTest.command(name), target.read(link == null ? null : link.url()));
            traffic.forEach(each -> runs.add(each.options(), each.mayRefuse()));
            Duration length = runs.loadTime();
            List<Cue> ordered = inOrder(length);
            Path out = (folder != null ? folder : CallingTest.newFolder(name))
                    .toAbsolutePath()
                    .normalize();
            return new Audit(runs.make(out, () -> act(ordered, length)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LabException("the load was interrupted", e);
        } finally {
            if (link != null) {
                link.close();
            }
        }
    }

    private List<Cue> inOrder(Duration length) {
        for (Cue cue : cues) {
            Duration time = cue.time.apply(length);
            if (time.isNegative() || time.compareTo(length) >= 0) {
                throw new LabException("an action at " + time.toMillis() + " ms is outside the load, which lasts "
                        + length.toMillis() + " ms");
            }
        }
        return cues.stream()
                .sorted(Comparator.comparing(cue -> cue.time.apply(length)))
                .toList();
    }

    private static void act(List<Cue> cues, Duration length) throws InterruptedException {
        long start = System.nanoTime();
        for (Cue cue : cues) {
            TimeUnit.NANOSECONDS.sleep(start + cue.time.apply(length).toNanos() - System.nanoTime());
            try {
                cue.action.perform();
            } catch (InterruptedException | RuntimeException | Error e) {
                throw e;
            } catch (Throwable checked) {
                throw new IllegalStateException("an action under load failed: " + checked, checked);
            }
        }
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(requireNonNull(last))).toList();
    }
}
