package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.ProcessTree;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import dev.pushbench.rtc.Isolation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Connects, exchanges a message and leaves again and again, and watches the server's process from outside. */
@EnabledIfSystemProperty(
        named = "webrtc.churn",
        matches = ".*",
        disabledReason = "A benchmark; run it with -Dwebrtc.churn")
class WebRtcChurnIT {
    private static final int STEP = 250;
    private static final int WARM_UP_STEPS = 2;
    private static final int STEPS = 4;
    private static final int AT_ONCE = 10;

    /** The heap is fixed and touched, and compiling is soon over, so that only native memory can grow. */
    private static final String STEADY_JVM = "-Xms128m -Xmx128m -XX:+AlwaysPreTouch -XX:TieredStopAtLevel=1";

    @Test
    void aThousandConnectsLeaveMemoryAndThreadsLevel(@TempDir Path folder) {
        Isolation.assume();
        RunSpec spec = Specs.run("server-jvm=" + STEADY_JVM);
        ExecutorService clients = Executors.newFixedThreadPool(AT_ONCE);
        try (Server server = new ServerLauncher(Cores.unpinned(), folder, List.of(spec)).start(spec.serverSettings())) {
            Service service = new Service(server.url().getPort());
            List<ProcessTree.Usage> levels = IntStream.rangeClosed(1, WARM_UP_STEPS + STEPS)
                    .mapToObj(step -> {
                        churn(service, clients);
                        long heap = liveHeap(server);
                        ProcessTree.Usage usage = server.usage();
                        System.out.printf(
                                "%5d connects: %.1f MB resident, %.1f MB of live heap, %d threads%n",
                                step * STEP, usage.residentBytes() / 1e6, heap / 1e6, usage.threads());
                        return usage;
                    })
                    .toList();

            ProcessTree.Usage warm = levels.get(WARM_UP_STEPS - 1);
            ProcessTree.Usage last = levels.get(levels.size() - 1);
            assertThat(last.residentBytes() - warm.residentBytes()).isLessThan(6_000_000);
            assertThat(last.threads()).isLessThanOrEqualTo(warm.threads() + 2);
        } finally {
            clients.shutdown();
        }
    }

    @Test
    void theResidueOfEndlessPublishingIsFreedByARestart(@TempDir Path folder) throws IOException {
        Isolation.assume();
        RunSpec spec = Specs.run("retention=10 server-jvm=-Xmx64m -XX:TieredStopAtLevel=1");
        try (Server server = new ServerLauncher(Cores.unpinned(), folder, List.of(spec)).start(spec.serverSettings())) {
            Service service = new Service(server.url().getPort());
            visit(service, true);
            long before = liveHeap(server);
            try (DataChannel publisher = new DataChannel().connect(service, "/topics/t/webrtc?receive=false")) {
                for (int i = 0; i < 90_000; i++) {
                    publisher.send("x");
                }
                publisher.expectClosed(1012, "connect again");
            }
            visit(service, true);

            Service.eventually(() -> assertThat(liveHeap(server) - before).isLessThan(2_000_000));
        }
    }

    private static long liveHeap(Server server) {
        return server.actuator().collectGarbage().orElseThrow().heapBytes();
    }

    private static void churn(Service service, ExecutorService clients) {
        IntStream.range(0, STEP)
                .mapToObj(visit -> CompletableFuture.runAsync(() -> visit(service, visit % 2 == 0), clients))
                .toList()
                .forEach(CompletableFuture::join);
        service.awaitSubscribers(Via.WEBRTC, 0);
    }

    private static void visit(Service service, boolean deletes) {
        try (DataChannel channel = new DataChannel().connect(service, "/topics/" + Service.freshTopic() + "/webrtc")) {
            String start = channel.awaitReady().readyCursor;
            channel.send("hello");
            channel.expect(Contract.at(start, 1), "hello");
            if (deletes) {
                assertThat(service.send(service.request(channel.location).DELETE())
                                .statusCode())
                        .isEqualTo(204);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
