package dev.pushbench.lab.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import io.netty.handler.codec.LineBasedFrameDecoder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpServer;

/** A transport and a scenario that the product has never heard of, registered from the class path and run to a report. */
@Timeout(120)
class ExtensionIT {
    private static final int DROPPED = 5;

    @TempDir
    Path folder;

    private final Sinks.Many<String> messages = Sinks.many().multicast().directBestEffort();
    private final AtomicInteger published = new AtomicInteger();

    /** Drops one message, before the latecomers join. */
    private synchronized void publish(String message) {
        if (message.startsWith("~VVV") || published.getAndIncrement() != DROPPED) {
            messages.tryEmitNext(message + "\n");
        }
    }

    @Test
    void aNewTransportAndANewScenarioNeedOnlyTheirRegistration() throws Exception {
        DisposableServer lines = TcpServer.create()
                .host("127.0.0.1")
                .doOnConnection(connection -> connection.addHandlerLast(new LineBasedFrameDecoder(1000)))
                .handle((in, out) -> out.sendString(in.receive().flatMap(path -> messages.asFlux())))
                .bindNow();
        DisposableServer posts = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> request.receive()
                        .aggregate()
                        .asString()
                        .doOnNext(this::publish)
                        .then())
                .bindNow();
        try {
            Files.writeString(folder.resolve("toy.yaml"), """
                    url: http://127.0.0.1:%d
                    lines: /${topic}
                    publish: {http: 'http://127.0.0.1:%d/${topic}'}
                    """.formatted(lines.port(), posts.port()));
            run("scenario=latecomers transports=lines targets=toy.yaml clients=4 duration=3s warm-up=0s idle=0s"
                    + " after=0s objective=p99=1m drain=1s fail-on=never out=result");
        } finally {
            lines.disposeNow();
            posts.disposeNow();
        }

        RunResult run = ResultFile.read(folder.resolve("result")).runs().get(0);
        assertThat(run.reasons()).containsExactly("2 lost");
        assertThat(run.delivery().expected())
                .as("all 60 for two clients, and at most half for two more")
                .isBetween(122L, 182L);
        assertThat(run.wire().connections()).isEqualTo(5);
        assertThat(folder.resolve("result/report.html")).content(UTF_8).contains("latecomers", "lines");
        assertThat(folder.resolve("result/export/runs.csv")).content(UTF_8).contains("latecomers", "lines");
    }

    private void run(String options) throws IOException, InterruptedException {
        Path console = folder.resolve("console.txt");
        ProcessBuilder builder = GatlingFork.command(Specs.options(options), List.of(), folder)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(console.toFile());
        builder.environment()
                .merge(
                        "CLASSPATH",
                        File.pathSeparator
                                + Path.of("src/test/resources/extension").toAbsolutePath(),
                        String::concat);
        Process process = builder.start();
        try {
            assertThat(process.waitFor()).as(() -> contentOf(console.toFile())).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
