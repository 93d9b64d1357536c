package dev.pushbench.lab.target;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Starts pushbench's own server as a child process, on a free loopback port and on its own class path. */
public final class ServerLauncher {
    public static final String CLASS_PATH = "pushbench.server-classpath";

    /** A file with the libraries' class path, which follows the one above. */
    public static final String LIBRARIES_FILE = "pushbench.server-libraries-file";

    private static final String MAIN_CLASS = "dev.pushbench.server.PushbenchServer";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final long DEFAULT_MESSAGE_LIMIT = 2 << 20;

    private final Cores cores;
    private final Path folder;

    private final boolean readsVitals;
    private final List<String> planFlags = new ArrayList<>();
    private final Set<Settings> compressingServers;
    private final List<RunSpec> runs;

    /** The server is made to fit all the given runs, and logs to the folder. */
    public ServerLauncher(Cores cores, Path folder, List<RunSpec> runs) {
        this.cores = cores;
        this.folder = folder;
        this.runs = List.copyOf(runs);
        this.readsVitals = runs.stream().anyMatch(run -> run.settings().has(Setting.VITALS_EVERY));
        planFlags.add("-Dpushbench.topic-expiry=" + topicExpiry(runs).toSeconds() + "s");
        // The serial collector would leave some garbage in place after a full collection, and count it as heap.
        planFlags.add("-XX:MarkSweepDeadRatio=0");
        long largest = runs.stream().mapToLong(RunSpec::largestMessage).max().orElse(0);
        if (largest > DEFAULT_MESSAGE_LIMIT) {
            planFlags.add("-Dpushbench.max-message-size=" + largest + "B");
        }
        compressingServers = runs.stream()
                .filter(run -> run.wiring().compresses())
                .map(RunSpec::serverSettings)
                .collect(Collectors.toSet());
    }

    /** How soon a server that is made for these runs forgets an unused topic. */
    public static Duration topicExpiry(List<RunSpec> runs) {
        long longestPollSeconds = runs.stream()
                .flatMap(run -> run.perTransport().stream())
                .filter(run -> run.transportTraits().can(Capability.POLL_INTERVAL))
                .mapToLong(run -> run.settings().time(Setting.POLL_INTERVAL).toSeconds())
                .max()
                .orElse(0);
        return Duration.ofSeconds(5 + 2 * longestPollSeconds);
    }

    public Server start(Settings settings) {
        return start(
                settings,
                runs.stream()
                        .filter(run -> run.serverSettings().equals(settings))
                        .toList());
    }

    /** A transport that is off by default is switched on only if one of the runs that will share this server has it. */
    @API(status = INTERNAL)
    public Server start(Settings settings, List<RunSpec> sharing) {

        Cores.Share share = cores.forServer(settings);
        List<String> terms = new ArrayList<>(planFlags);
        terms.add("-Dpushbench.engine=" + settings.text(Setting.ENGINES));
        // It changes nothing for clients that do not ask, so runs with and without compression share a server.
        if (compressingServers.contains(settings)) {
            terms.add("-Dpushbench.compression=stream");
        }
        if (settings.flag(Setting.HTTP2)) {
            terms.add("-Dserver.http2.enabled=true");
        }
        sharing.stream()
                .flatMap(run -> run.perTransport().stream())
                .flatMap(run -> run.transportTraits().serverFlags().stream())
                .distinct()
                .forEach(terms::add);
        settings.find(Setting.RETENTION).map(ServerLauncher::retentionFlag).ifPresent(terms::add);
        if (!share.pinned()) {
            terms.add("-XX:ActiveProcessorCount=" + share.count());
        }
        terms.addAll(List.of(settings.text(Setting.SERVER_JVM).split("\\s+", -1)));

        int port = Ports.free();
        Path log = folder.resolve("server.log");
        ProcessBuilder builder = new ProcessBuilder()
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        Optional<Integer> metersPort = readsVitals
                ? Stream.generate(Ports::free).filter(other -> other != port).findFirst()
                : Optional.empty();
        List<String> command = new ArrayList<>(share.launcher());
        command.addAll(ownCommand(builder.environment(), terms));
        metersPort.ifPresent(other -> command.add("--pushbench.meters-port=" + other));
        command.addAll(List.of("--server.address=127.0.0.1", "--server.port=" + port, "--pushbench.gc-endpoint=true"));
        ThrowawayCertificate certificate = settings.flag(Setting.TLS) ? new ThrowawayCertificate() : null;
        if (certificate != null) {
            command.addAll(certificate.springArguments());
        }
        ChildServer child = new ChildServer(
                spawn(builder.command(command)), "java " + String.join(" ", terms), share, log, true, () -> {});
        boolean servlet = settings.text(Setting.ENGINES).equals("servlet");
        Target target = TargetFile.own(
                        URI.create((certificate == null ? "http" : "https") + "://127.0.0.1:" + port), null, servlet)
                .trusting(certificate == null ? null : certificate.certificate());
        Server server = Server.own(target, null, child, certificate);
        awaitHealth(server, folder);
        metersPort.ifPresent(
                other -> server.nodes().get(0).readMetersAt(URI.create("http://127.0.0.1:" + other + "/metrics")));
        return server;
    }

    private static String retentionFlag(String retention) {
        String kind = retention.endsWith("B") ? "size" : retention.matches("\\d+") ? "messages" : "age";
        return "-Dpushbench.retention." + kind + "=" + retention;
    }

    /** The words that start the server. It makes the environment fit them. */
    static List<String> ownCommand(Map<String, String> environment, List<String> jvmFlags) {
        // Settings from the environment would change the server without showing in the result.
        environment.keySet().removeIf(name -> name.matches("(?i)(PUSHBENCH|SERVER|SPRING|MANAGEMENT)_.*"));
        try {
            environment.put("CLASSPATH", classPath());
        } catch (IOException e) {
            throw new LabException("cannot start the server: " + e, e);
        }
        List<String> command = new ArrayList<>(Jvm.command());
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.addAll(jvmFlags);
        command.addAll(List.of(
                MAIN_CLASS, "--pushbench.parent-pid=" + ProcessHandle.current().pid()));
        return command;
    }

    private static Process spawn(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new LabException("cannot start the server: " + e, e);
        }
    }

    private static String classPath() throws IOException {
        String classes = System.getProperty(CLASS_PATH);
        if (classes == null) {
            throw new LabException(
                    "the lab does not know where the server is; start it through Maven or bin/pushbench, or give url");
        }
        String libraries = System.getProperty(LIBRARIES_FILE);
        return libraries == null
                ? classes
                : classes
                        + File.pathSeparator
                        + Files.readString(Path.of(libraries)).strip();
    }

    static void awaitHealth(Server server, Path folder) {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!server.actuator().isHealthy()) {
            String exit = server.exit();
            if (exit != null || System.nanoTime() - deadline > 0) {
                server.close();
                throw new LabException("the server did not start: it "
                        + requireNonNullElse(exit, "was not healthy after two minutes; see server.log") + " in "
                        + folder);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
    }
}
