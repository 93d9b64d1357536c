package dev.pushbench.lab.netns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.PacketLoss;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The network of a JVM that {@link Unshare} started, and of the servers that it starts. Packets from or to a client's
 * address are routed out through a device and come back in. All others, such as a backend's, stay on loopback.
 */
@API(status = INTERNAL)
public final class Namespace {
    /** One end of a veth pair, whose other end is here too. */
    static final String VETH = "pushbench0";

    /** WebRTC shuns loopback, so both its ends take this address. */
    static final String WEBRTC_ADDRESS = "10.214.0.1";

    private static final int TABLE = 100;
    private static final Path SETTINGS = Path.of("/proc/sys/net/ipv4");

    /** While the table is empty its rules find nothing, and packets go straight to their sockets. */
    private static final String LAYOUT = """
            link add VETH address MAC gso_max_segs 1 type veth peer name pushbench1 address MAC
            link set pushbench1 arp off up
            link set VETH arp off up
            address add WEBRTC/24 dev VETH
            rule add pref 10 iif lo from CLIENTS lookup TABLE
            rule add pref 11 iif lo to CLIENTS lookup TABLE
            rule add pref 12 iif lo to WEBRTC lookup TABLE
            rule add pref 20 lookup local
            rule del pref 0
            """.replace("VETH", VETH)
            .replace("MAC", "02:00:00:00:00:01")
            .replace("WEBRTC", WEBRTC_ADDRESS)
            .replace("CLIENTS", ClientAddresses.BLOCK)
            .replace("TABLE", String.valueOf(TABLE));

    private static @Nullable Namespace own;

    private final boolean hasNetem;

    private Namespace(boolean hasNetem) {
        this.hasNetem = hasNetem;
    }

    /** The first call sets it up. Empty in a JVM that was not started in one. */
    public static synchronized Optional<Namespace> ofThisJvm() {
        if (own == null && Unshare.startedThisJvm()) {
            own = setUp();
        }
        return Optional.ofNullable(own);
    }

    /** It refuses any network that is not new and the lab's own. */
    static Namespace setUp() {
        if (!Unshare.startedThisJvm() || hasAddresses()) {
            throw new LabException("packet loss needs a new network namespace, and this process is not in one");
        }
        try {
            for (String devices : List.of("all", "default")) {
                set("conf/" + devices + "/route_localnet", 1);
                set("conf/" + devices + "/accept_local", 1);
                set("conf/" + devices + "/rp_filter", 0);
            }
            // Otherwise TCP would begin a run with what it learned of an earlier run's path.
            set("tcp_no_metrics_save", 1);
            // WebRTC must find no address that bypasses the path. Loopback keeps its own.
            if (Files.exists(SETTINGS.resolveSibling("ipv6"))) {
                set("../ipv6/conf/default/disable_ipv6", 1);
            }
            Tools.ip(LAYOUT);
        } catch (LabException e) {
            throw new LabException("cannot set up the network namespace for packet loss: " + e.getMessage(), e);
        }
        return new Namespace(NetemPath.isInKernel());
    }

    private static boolean hasAddresses() {
        return !Tools.run(List.of(Tools.locate("ip", "iproute2"), "-oneline", "address", "show", "scope", "global"), "")
                .isBlank();
    }

    private static void set(String name, int value) {
        Path file = SETTINGS.resolve(name).normalize();
        try {
            Files.writeString(file, String.valueOf(value), StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new LabException("cannot write its " + file + "; a container must leave /proc/sys writable", e);
        }
    }

    /** Sends the clients' packets through such a path, until that is closed. There is one at a time. */
    public PacketPath open(PacketLoss wanted) {
        return hasNetem && NetemPath.canBe(wanted.distance()) ? NetemPath.open(wanted) : RelayPath.open(wanted);
    }

    /** Returns TCP's congestion control on the route. */
    static String routeThrough(String device, @Nullable String congestionControl) {
        String rest = " dev " + device + " table " + TABLE
                + (congestionControl == null ? "" : " congctl " + congestionControl);
        try {
            // A socket that is bound to no address must answer from the one that it was reached at.
            Tools.ip("route add 127.0.0.0/8 src 127.0.0.1" + rest + "\nroute add default" + rest + "\n");
        } catch (LabException e) {
            throw congestionControl == null
                    ? e
                    : new LabException(
                            "tcp-congestion: this kernel seems to lack " + congestionControl + " (" + e.getMessage()
                                    + "); load its module, or choose one of "
                                    + read(SETTINGS.resolve("tcp_available_congestion_control")),
                            e);
        }
        return congestionControl != null ? congestionControl : read(SETTINGS.resolve("tcp_congestion_control"));
    }

    static void routeDirectly() {
        Tools.ip("route flush table " + TABLE + "\n");
    }

    /** How many packets the device has had no room for. */
    static long overruns(String device) {
        int droppedOnSending = 12;
        return read(Path.of("/proc/self/net/dev"))
                .lines()
                .map(line -> line.strip().split("[:\\s]+", -1))
                .filter(fields -> fields[0].equals(device))
                .mapToLong(fields -> Long.parseLong(fields[droppedOnSending]))
                .sum();
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new LabException("cannot read " + file + ": " + LabException.describe(e), e);
        }
    }
}
