package dev.pushbench.lab.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import dev.pushbench.lab.targetfile.FramingRegistry;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.TargetLocator;
import dev.pushbench.rtc.Isolation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds every transport to the contract on pushbench's server, and every framing on the shipped targets that speak it. */
@Timeout(300)
class ClientContractIT {
    private static final Loops LOOPS = new Loops(1);

    @TempDir
    static Path folder;

    private static final Map<String, Server> SERVERS = new HashMap<>();

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(Server::close);
        LOOPS.close();
    }

    @TestFactory
    Stream<DynamicTest> transports() {
        return TransportRegistry.all().stream()
                .filter(TargetFile.ownProtocol(false)::offers)
                .flatMap(transport -> ClientContract.tests(() -> own(transport), transport, LOOPS.next()));
    }

    private static Server own(TransportTraits transport) {
        if (transport.can(Capability.PEER_TO_PEER)) {
            Isolation.assume();
        }
        return SERVERS.computeIfAbsent("pushbench", name -> {
            List<RunSpec> runs = Specs.plan("transports=" + String.join(",", TransportRegistry.names()))
                    .cells();
            return new ServerLauncher(Cores.unpinned(), folder, runs)
                    .start(runs.get(0).serverSettings());
        });
    }

    @TestFactory
    Stream<DynamicContainer> framings() throws IOException {
        return shipped().stream()
                .map(target -> DynamicContainer.dynamicContainer(
                        target.name(),
                        framed(target)
                                .flatMap(transport ->
                                        ClientContract.tests(() -> started(target), transport, LOOPS.next()))));
    }

    @Test
    void nothingThatIsRegisteredIsLeftOut() throws IOException {
        List<Target> shipped = shipped();

        assertThat(TransportRegistry.all())
                .allMatch(transport -> TargetFile.ownProtocol(false).offers(transport)
                        || shipped.stream().flatMap(ClientContractIT::framed).anyMatch(transport::equals));
        assertThat(shipped.stream().flatMap(target -> framed(target).flatMap(transport -> framings(target, transport))))
                .containsAll(FramingRegistry.names());
    }

    private static List<Target> shipped() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("gatling/targets"))) {
            return folders.filter(path -> Files.exists(path.resolve("target.yaml")))
                    .sorted()
                    .map(path -> TargetLocator.find(path.toString()))
                    .toList();
        }
    }

    private static Stream<TransportTraits> framed(Target target) {
        return TransportRegistry.all().stream()
                .filter(transport -> framings(target, transport).findAny().isPresent());
    }

    private static Stream<String> framings(Target target, TransportTraits transport) {
        return target.protocol().routes().get(transport.name()) instanceof Protocol.Socket socket
                ? socket.framings().stream().map(Protocol.Layer::name)
                : Stream.empty();
    }

    private static Server started(Target target) {
        return SERVERS.computeIfAbsent(target.name(), name -> Specs.server(Installed.target(name), folder));
    }
}
