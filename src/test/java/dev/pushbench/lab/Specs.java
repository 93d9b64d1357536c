package dev.pushbench.lab;

import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.TargetLauncher;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans and runs for tests, from options written as {@code name=value}. */
public final class Specs {
    private Specs() {}

    /** The four that every engine and the test servers speak. */
    public static List<Transport> basicTransports() {
        return List.of(Transport.WS, Transport.SSE, Transport.LONG_POLL, Transport.POLL);
    }

    /** A later option overrides an earlier one. */
    public static Options options(String... options) {
        Map<String, String> values = new HashMap<>();
        Stream.of(options)
                .flatMap(words -> Stream.of(words.split(" (?=[a-z0-9.-]+=)", -1)))
                .map(option -> option.split("=", 2))
                .forEach(pair -> values.put(pair[0], pair[1]));
        return new Options(values);
    }

    public static Plan plan(String... options) {
        return Planner.plan(options(options));
    }

    /** The server of a target file, which logs beside that file. */
    public static Server server(Path file) {
        return server(TargetFile.read(file, Map.of()), file.getParent());
    }

    public static Server server(Target target, Path logFolder) {
        return TargetLauncher.start(target, Cores.unpinned().forServer(new Settings(Map.of())), logFolder);
    }

    /** The first run of a plan with no silent phases. */
    public static RunSpec run(String... options) {
        return plan(Stream.concat(Stream.of("idle=0s after=100ms"), Stream.of(options))
                        .toArray(String[]::new))
                .runs()
                .get(0);
    }
}
