package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.source.TokenSource;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Deployment;
import dev.pushbench.lab.targetfile.StreamRoute;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the processes of a target file in their order, or finds them running. */
public final class TargetLauncher {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final Target target;
    private final Cores.Share share;
    private final Path logFolder;
    private final Variables variables;
    private final List<Node> nodes = new CopyOnWriteArrayList<>();
    private final Server server;
    private final @Nullable ThrowawayCertificate certificate;

    private TargetLauncher(Target target, Cores.Share share, Path logFolder) {
        TokenSource source = sourceOf(target);
        this.certificate = wantsCertificate(target) ? new ThrowawayCertificate() : null;
        this.target = certificate == null ? target : target.trusting(certificate.certificate());
        this.share = share;
        this.logFolder = logFolder;
        Variables ports = freePorts(target.deployment().ports());
        this.variables = source == null ? ports : ports.with(Variables.SOURCE, source.url());
        this.server = new Server(this.target, variables, nodes, Actuator.NONE, certificate, source);
    }

    private static boolean wantsCertificate(Target target) {
        return target.deployment().uses(Variables.CERTIFICATE)
                || target.deployment().uses(Variables.PRIVATE_KEY);
    }

    private static @Nullable TokenSource sourceOf(Target target) {
        StreamRoute stream = target.protocol().stream();
        try {
            return stream == null || stream.source() == null ? null : new TokenSource(stream.source());
        } catch (LabException e) {
            throw new LabException("target " + target.name() + ": " + LabException.describe(e), e);
        }
    }

    /** All the processes that it starts share the given cores. */
    public static Server start(Target target, Cores.Share share, Path logFolder) {
        TargetLauncher launcher = new TargetLauncher(target, share, logFolder);
        Thread onInterrupt = new Thread(launcher.server::close);
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            return launcher.start();
        } catch (RuntimeException e) {
            launcher.server.close();
            throw e;
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(onInterrupt);
            } catch (IllegalStateException shuttingDown) {
                launcher.server.close();
            }
        }
    }

    private static Variables freePorts(Set<String> names) {
        Variables ports = Variables.NONE;
        Set<Integer> taken = new HashSet<>();
        for (String name : names) {
            int port = Ports.free();
            while (!taken.add(port)) {
                port = Ports.free();
            }
            ports = ports.with(name, String.valueOf(port));
        }
        return ports;
    }

    private Server start() {
        Optional<String> obstacle = obstacleAtFront();
        if (!target.deployment().starts() && obstacle.isPresent()) {
            throw failure(
                    "cannot reach " + server.url() + " (" + obstacle.get() + "); start that server, or correct url");
        }
        if (target.deployment().starts() && obstacle.isEmpty()) {
            // The clients would reach the old server while the new one's CPU was measured.
            throw failure("something already listens at " + server.url() + "; stop it, or use ${port}");
        }
        for (Deployment.Part part : target.deployment().parts()) {
            Deployment.Command command = part.command();
            ChildServer child = command == null ? null : spawn(part, command);
            try {
                nodes.add(new Node(target, part, variables, child));
            } catch (LabException e) {
                Optional.ofNullable(child).ifPresent(ChildServer::close);
                throw failure(LabException.describe(e));
            }
            if (child != null) {
                await(readiness(part, nodes.get(nodes.size() - 1)), "process " + part.name() + " was not ready");
            }
        }
        await(this::obstacleAtFront, "nothing listened at " + server.url());
        nodes.forEach(Node::connect);
        return server;
    }

    private Optional<String> obstacleAtFront() {
        InetSocketAddress front = Addresses.socketAddress(server.url());
        return Ports.obstacle(front)
                .filter(noTcp -> !(target.protocol().offersAny(Capability.QUIC) && QuicProbe.isAnswered(front)));
    }

    private ChildServer spawn(Deployment.Part part, Deployment.Command command) {
        Path scratch = scratchFolder();
        try {
            Variables values = withCertificate(variables.with(Variables.SCRATCH, scratch.toString()));
            ProcessBuilder builder = new ProcessBuilder();
            List<String> words = new ArrayList<>(share.launcher());
            List<Template> written = command.words();
            boolean isPushbench = written.get(0).is(Variables.PUSHBENCH);
            if (isPushbench) {
                words.addAll(ServerLauncher.ownCommand(builder.environment(), List.of("-Xmx1g")));
                written.stream().skip(1).forEach(word -> words.add(word.render(values)));
            } else {
                words.addAll(Programs.require(target, command, values));
            }
            part.environment().forEach((name, value) -> builder.environment().put(name, value.render(values)));
            Path log = logFolder.resolve(logName(target.name(), part.name()));
            Programs.Started started = Programs.start(target, builder.command(words), log);
            ChildServer child = new ChildServer(started.process(), command.written(), share, log, isPushbench, () -> {
                started.logged().completeOnTimeout(null, 2, TimeUnit.SECONDS).join();
                Folders.delete(scratch);
            });
            Watchdog.deleteAtEnd(scratch);
            Optional.ofNullable(certificate).ifPresent(ThrowawayCertificate::deleteAfterCrash);
            return child;
        } catch (RuntimeException e) {
            Folders.delete(scratch);
            throw e;
        }
    }

    private Variables withCertificate(Variables others) {
        return certificate == null
                ? others
                : others.with(Variables.CERTIFICATE, certificate.certificate().toString())
                        .with(Variables.PRIVATE_KEY, certificate.key().toString());
    }

    static String logName(String target, String part) {
        return (target + "-" + part).replaceAll("[^\\w.-]+", "-") + ".log";
    }

    private Path scratchFolder() {
        try {
            return Files.createTempDirectory("pushbench-target");
        } catch (IOException e) {
            throw failure("cannot make a temporary folder: " + e);
        }
    }

    /** Gives what still stands in the way; empty once the process is ready. */
    private Supplier<Optional<String>> readiness(Deployment.Part part, Node node) {
        Template ready = part.ready();
        if (ready == null) {
            return node::redisObstacle;
        }
        String text = ready.render(variables);
        if (text.matches("\\d{1,5}") && Integer.parseInt(text) <= 65_535) {
            return () -> Ports.obstacle(InetSocketAddress.createUnresolved("localhost", Integer.parseInt(text)));
        }
        return new MonitoringEndpoint(Addresses.resolve(target, ready, variables), Map.of(), Addresses.trust(target))
                ::obstacle;
    }

    private void await(Supplier<Optional<String>> readiness, String otherwise) {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (true) {
            Optional<String> obstacle = readiness.get();
            String exit = server.exit();
            if (exit != null) {
                String hint = exit.contains("exit code 0;") ? "; its command must stay in the foreground" : "";
                throw failure("the server did not start: " + (nodes.size() == 1 ? "it " : "") + exit + " in "
                        + logFolder + hint);
            }
            if (obstacle.isEmpty()) {
                return;
            }
            if (System.nanoTime() - deadline > 0) {
                throw failure(otherwise + " after two minutes ("
                        + target.secrets().hide(obstacle.get()) + "); see the logs in " + logFolder);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
    }

    private LabException failure(String cause) {
        return new LabException("target " + target.name() + ": " + cause);
    }
}
