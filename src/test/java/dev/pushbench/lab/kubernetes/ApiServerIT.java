package dev.pushbench.lab.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pushbench.lab.target.ThrowawayCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real API server with its etcd, on loopback. With no kubelet, it only accepts or refuses. */
@Timeout(300)
class ApiServerIT {
    private static final String PROGRAMS = System.getProperty("kubernetes.bin", "");

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();
    private final int port = freePort();

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @AfterEach
    void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private ProcessBuilder program(String name, String... arguments) {
        List<String> command = new ArrayList<>(List.of(Path.of(PROGRAMS, name).toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put("HOME", folder.toString());
        return builder;
    }

    private void start(String name, String... arguments) throws IOException {
        started.add(program(name, arguments)
                .redirectOutput(folder.resolve(name + ".log").toFile())
                .start());
    }

    private String kubectl(String... arguments) throws IOException {
        ProcessBuilder kubectl =
                program("kubectl", "--server=https://127.0.0.1:" + port, "--token=test", "--insecure-skip-tls-verify");
        kubectl.command().addAll(List.of(arguments));
        return new String(kubectl.start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void itAcceptsTheManifestsUnderTheRestrictedProfile() throws IOException {
        assumeTrue(!PROGRAMS.isEmpty(), "-Dkubernetes.bin names no folder with etcd, kube-apiserver and kubectl");
        Files.writeString(folder.resolve("users.csv"), "name\nfirst\n");
        Files.writeString(
                folder.resolve("shop.yaml"),
                "url: https://push.test\nusers: users.csv\nsse: /${user.name}?k=${env.KEY}\npublish: {http: /}\n");
        Path plan = Files.writeString(
                folder.resolve("plan.yaml"),
                "targets: shop.yaml\nscenario: broadcast\ntransports: sse\nclients: 1000000\n");
        String manifests =
                Manifests.of(new Manifests.Order(plan, 20, "shop", "lab:1", 2, false), Map.of("KEY", "hush"));
        Files.writeString(folder.resolve("good.yaml"), manifests);
        Files.writeString(folder.resolve("bad.yaml"), manifests.replace("completionMode", "completionMood"));

        try (ThrowawayCertificate certificate = new ThrowawayCertificate()) {
            startCluster(certificate);
            kubectl("label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted");

            assertThat(kubectl("apply", "--validate=strict", "--dry-run=server", "-f", "bad.yaml"))
                    .contains("unknown field");
            assertThat(kubectl("apply", "--validate=strict", "-f", "good.yaml").lines())
                    .containsExactly(
                            "configmap/shop-plan created",
                            "secret/shop-controller created",
                            "secret/shop-worker created",
                            "service/shop created",
                            "job.batch/shop-worker created",
                            "job.batch/shop-controller created");
        }
    }

    private void startCluster(ThrowawayCertificate certificate) throws IOException {
        String etcd = "http://127.0.0.1:" + freePort();
        String peer = "http://127.0.0.1:" + freePort();
        start(
                "etcd",
                "--data-dir=etcd",
                "--unsafe-no-fsync",
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer);
        Files.writeString(folder.resolve("tokens.csv"), "test,admin,admin,system:masters\n");
        start(
                "kube-apiserver",
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--secure-port=" + port,
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--token-auth-file=tokens.csv",
                "--tls-cert-file=" + certificate.certificate(),
                "--tls-private-key-file=" + certificate.key(),
                "--service-account-issuer=https://127.0.0.1",
                "--service-account-key-file=" + certificate.certificate(),
                "--service-account-signing-key-file=" + certificate.key());
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofSeconds(1))
                .failFast(() -> assertThat(started)
                        .as(Files.readString(folder.resolve("kube-apiserver.log")))
                        .allMatch(Process::isAlive))
                .until(() -> kubectl("get", "namespace", "default").contains("Active"));
    }
}
