package dev.pushbench.lab.target;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.source.TokenSource;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The server under test.
 *
 * @param variables the ports that it was given
 * @param nodes its processes, as far as the lab knows them
 * @param actuator answers nothing unless the server is pushbench
 * @param certificate one that the lab made for it
 * @param source the lab's own model, if the server is a gateway to that
 */
public record Server(
        Target target,
        Variables variables,
        List<Node> nodes,
        Actuator actuator,
        @Nullable ThrowawayCertificate certificate,
        @Nullable TokenSource source)
        implements AutoCloseable {
    /** A server with no source of the lab's behind it. */
    public Server(
            Target target,
            Variables variables,
            List<Node> nodes,
            Actuator actuator,
            @Nullable ThrowawayCertificate certificate) {
        this(target, variables, nodes, actuator, certificate, null);
    }

    /** A pushbench that is already running. */
    public static Server reach(URI url, @Nullable String token) {
        return reach(url, token, null);
    }

    /** The certificates are trusted in place of the JVM's. */
    public static Server reach(URI url, @Nullable String token, @Nullable Path certificates) {
        if (token != null && !token.matches("[!-~]{1,4096}")) {
            throw new LabException("PUSHBENCH_TOKEN must be 1 to 4,096 printable ASCII characters with no spaces");
        }
        Optional<String> obstacle = Ports.obstacle(Addresses.socketAddress(url));
        if (obstacle.isPresent()) {
            throw new LabException("cannot reach " + url + " (" + obstacle.get()
                    + "); start that server, correct url, or leave url out");
        }
        // If it has no SockJS, it says so itself.
        return own(TargetFile.own(url, token, true).trusting(certificates), token, null, null);
    }

    static Server own(
            Target target,
            @Nullable String token,
            @Nullable ChildServer child,
            @Nullable ThrowawayCertificate certificate) {
        Node node = new Node(target, target.deployment().parts().get(0), Variables.NONE, child);
        if (certificate != null) {
            certificate.deleteAfterCrash();
        }
        return new Server(target, Variables.NONE, List.of(node), Actuator.of(target, token), certificate);
    }

    /** The same server, with no way to read what it spends. Closing that ends none of its processes. */
    @API(status = INTERNAL)
    public Server withoutCost() {
        return new Server(target, variables, List.of(), Actuator.NONE, null, source);
    }

    public URI url() {
        return Addresses.base(target, variables);
    }

    /** The processes that the lab started. */
    public List<ChildServer> children() {
        return nodes.stream().map(Node::child).filter(Objects::nonNull).toList();
    }

    /** How the lab started it; null if it did not. */
    public @Nullable String command() {
        List<ChildServer> children = children();
        return children.isEmpty()
                ? null
                : children.stream().map(ChildServer::command).collect(Collectors.joining("; "));
    }

    /** Whether all its processes are on this machine, where sampling costs them nothing. */
    public boolean isLocal() {
        return !nodes.isEmpty() && nodes.stream().allMatch(Node::isLocal);
    }

    /** That of all its processes together; null unless the lab can see every one. */
    public ProcessTree.@Nullable Usage usage() {
        if (!isLocal()) {
            return null;
        }
        ProcessTree.Usage sum = new ProcessTree.Usage(0, 0, 0, 0);
        for (Node node : nodes) {
            ProcessTree.Usage own = node.usage();
            if (own == null) {
                return null;
            }
            sum = new ProcessTree.Usage(
                    sum.cpuNanos() + own.cpuNanos(),
                    sum.residentBytes() + own.residentBytes(),
                    sum.threads() + own.threads(),
                    sum.processes() + own.processes());
        }
        return sum;
    }

    /** The part of {@link #usage} that JVMs spent on compiling, as far as the lab can see it. */
    public long compilerNanos() {
        return nodes.stream().mapToLong(Node::compilerNanos).sum();
    }

    /** Why the server, or one of its processes, ended; null while it runs, or if the lab cannot tell. */
    public @Nullable String exit() {
        for (Node node : nodes) {
            String exit = node.exit();
            if (exit != null) {
                return nodes.size() == 1 ? exit : "process " + node.name() + " " + exit;
            }
        }
        return null;
    }

    @Override
    public void close() {
        nodes.forEach(Node::disconnect);
        List<ChildServer> children = children();
        for (int i = children.size() - 1; i >= 0; i--) {
            children.get(i).close();
        }
        if (certificate != null) {
            certificate.close();
        }
        if (source != null) {
            source.close();
        }
    }

    @Override
    public String toString() {
        return url().toString();
    }
}
