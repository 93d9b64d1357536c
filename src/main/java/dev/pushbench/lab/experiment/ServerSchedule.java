package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.target.ServerLauncher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Which runs share a server, and how long they wait for it. It starts nothing. */
final class ServerSchedule {
    private static final Duration SERVER_START = Duration.ofSeconds(8);

    /** About a hundredth of an idle server's heap. */
    private static final int SLIGHT_HISTORY_BYTES = 200_000;

    private static final int MESSAGE_OVERHEAD_BYTES = 100;

    private final List<List<RunSpec>> groups;
    private final TargetRegistry registry;
    private final Duration historyLife;

    ServerSchedule(List<RunSpec> runs, TargetRegistry registry) {
        this.groups = groups(runs, registry);
        this.registry = registry;
        this.historyLife = historyLife(runs);
    }

    /** Groups consecutive runs that share a server. Repeats do only if asked, so that their spread includes the JVM's. */
    private static List<List<RunSpec>> groups(List<RunSpec> runs, TargetRegistry registry) {
        List<List<RunSpec>> groups = new ArrayList<>();
        RunSpec previous = null;
        for (RunSpec run : runs) {
            boolean shares = previous != null
                    && run.serverSettings().equals(previous.serverSettings())
                    && (!registry.starts(run)
                            || ((run.repeat() == previous.repeat()
                                            || run.settings().flag(Setting.KEEP_SERVER))
                                    && !run.settings().flag(Setting.FRESH_SERVER)));
            if (!shares) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(run);
            previous = run;
        }
        return groups;
    }

    /** The runs that share a server with this one. */
    List<RunSpec> groupOf(RunSpec run) {
        return groups.stream().filter(group -> group.contains(run)).findFirst().orElseThrow();
    }

    Duration expectedTime() {
        return expectedTimes().stream().reduce(Duration.ZERO, Duration::plus);
    }

    /** For each run in turn, with its wait for a server that is warm and rested. */
    List<Duration> expectedTimes() {
        List<Duration> times = new ArrayList<>();
        for (List<RunSpec> group : groups) {
            Duration start =
                    WarmUp.expectedTime(group).plus(registry.starts(group.get(0)) ? SERVER_START : Duration.ZERO);
            for (RunSpec run : group) {
                times.add(start.plus(pauseBefore(run)).plus(run.expectedTime()));
                start = Duration.ZERO;
            }
        }
        return times;
    }

    /** How long the history of one run shows in the server's memory. */
    private static Duration historyLife(List<RunSpec> runs) {
        boolean slight = runs.stream()
                .allMatch(run -> (double) run.messages() * (run.largestMessage() + MESSAGE_OVERHEAD_BYTES)
                        <= SLIGHT_HISTORY_BYTES);
        return slight ? Duration.ZERO : ServerLauncher.topicExpiry(runs).plusSeconds(1);
    }

    /** How long a run waits on a used pushbench, so that earlier history is gone when its memory is read. */
    Duration pauseBefore(RunSpec run) {
        Duration rest = historyLife
                .minus(run.loadTime())
                .minus(run.settings().time(Setting.IDLE))
                .minus(run.settings().time(Setting.AFTER));
        return registry.starts(run) && registry.of(run).isEmpty() && !rest.isNegative() ? rest : Duration.ZERO;
    }
}
