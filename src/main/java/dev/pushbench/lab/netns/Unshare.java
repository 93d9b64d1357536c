package dev.pushbench.lab.netns;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Starts a JVM in a new network namespace, which the kernel removes when its last process ends. */
@API(status = INTERNAL)
public final class Unshare {
    private static final String PARENTS_NAMESPACE = "pushbench.parents-network";

    /** The user stays who they are, since servers behave otherwise as root, and gets the right to set up this network. */
    private static final List<String> WITHOUT_ROOT = List.of("--user", "--map-current-user", "--keep-caps", "--net");

    private static @Nullable List<String> launcher;

    private Unshare() {}

    /** Why this machine cannot give the lab a namespace. */
    public static Optional<String> obstacle() {
        try {
            launcher();
            return Optional.empty();
        } catch (LabException e) {
            return Optional.of(LabException.describe(e));
        }
    }

    /** The command, whose first word is {@code java}, as it starts in a new namespace. */
    public static List<String> around(List<String> javaCommand) {
        List<String> command = new ArrayList<>(launcher());
        command.add(javaCommand.get(0));
        command.add("-D" + PARENTS_NAMESPACE + "=" + namespace());
        command.addAll(javaCommand.subList(1, javaCommand.size()));
        return command;
    }

    /** Whether this JVM was started so. */
    public static boolean startedThisJvm() {
        String parents = System.getProperty(PARENTS_NAMESPACE);
        return parents != null && !parents.equals(namespace());
    }

    private static String namespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
        } catch (IOException e) {
            throw new LabException("cannot tell which network namespace this is: " + LabException.describe(e), e);
        }
    }

    private static synchronized List<String> launcher() {
        if (launcher == null) {
            try {
                launcher = findLauncher(System.getProperty("os.name"));
            } catch (LabException e) {
                throw new LabException("packet loss needs a network namespace, and " + e.getMessage(), e);
            }
        }
        return launcher;
    }

    static List<String> findLauncher(String os) {
        if (!os.equals("Linux")) {
            throw new LabException("only Linux has those; run the plan in a Linux virtual machine");
        }
        String unshare = Tools.locate("unshare", "util-linux");
        String ip = Tools.locate("ip", "iproute2");
        try {
            return tried(unshare, List.of("--net"), ip);
        } catch (LabException notRoot) {
            try {
                return tried(unshare, WITHOUT_ROOT, ip);
            } catch (LabException refused) {
                throw new LabException(
                        "this user cannot make one (" + refused.getMessage()
                                + "); allow user namespaces or run as root, and in a container add the capabilities SYS_ADMIN and NET_ADMIN",
                        refused);
            }
        }
    }

    /** Some systems let anyone make a namespace, and then refuse every change to it. */
    private static List<String> tried(String unshare, List<String> options, String ip) {
        List<String> words = new ArrayList<>(List.of(unshare));
        words.addAll(options);
        // The JVM and Netty look for loopback as they start.
        words.addAll(List.of("/bin/sh", "-c", "\"$0\" link set lo up && exec \"$@\"", ip));
        Tools.run(Stream.concat(words.stream(), Stream.of(ip, "link")).toList(), "");
        return words;
    }
}
