package dev.pushbench.lab.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.GuardedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

@Timeout(120)
class CheckTest {
    @TempDir
    Path folder;

    private String printed = "";

    private boolean check(Path file, int patienceSeconds) {
        try (Server server = Specs.server(file)) {
            List<String> lines = new CopyOnWriteArrayList<>();
            boolean passed = Check.passes(server, Duration.ofSeconds(patienceSeconds), lines::add);
            printed = String.join("\n", lines);
            return passed;
        }
    }

    @Test
    void showsTheExchangeWithoutItsSecrets() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> false)) {
            assertThat(check(server.describe(folder), 30)).as("%s", printed).isTrue();
        }

        assertThat(printed)
                .contains(
                        "> {\"op\":\"login\",\"as\":\"***\"",
                        "&t=***",
                        "< welcome",
                        "set-cookie: ***",
                        "poll       n/a")
                .doesNotContain("s3cret", GuardedServer.ADMIN_KEY);
    }

    @Test
    void thePublisherAndTheSubscriberAreDifferentUsers() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> false)) {
            Path file = server.describe(folder);
            Files.writeString(
                    file,
                    Files.readString(file)
                            .replaceFirst("(?s)\nws:.*?(\nsse:[^\n]*).*?  http:", "$1\npublish:\n  http:"));

            assertThat(check(file, 30)).as("%s", printed).isTrue();
            assertThat(server.usersSeen).containsExactlyInAnyOrder(GuardedServer.token(1), GuardedServer.token(2));
            assertThat(server.cookiesSeen).containsExactly(GuardedServer.token(2) + " null");
        }
    }

    @Test
    void anEventStreamMayHoldBackItsHeadersUntilTheFirstEvent() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> false)) {
            Path file = server.describe(folder);
            Files.writeString(
                    file,
                    Files.readString(file).replaceFirst("sse: /(.*)", "sse: {url: '/shy-$1', answers-at-once: false}"));

            assertThat(check(file, 30)).as("%s", printed).isTrue();
        }

        assertThat(printed).contains("> GET /shy-events");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {sequence: {from-json: n}, key: {from-json: k}}  | ok: sequence 7 of key 'EUR'; with no 'publish'
            {sequence: {from-json: k}}                       | FAILED at receive: the sequence 'EUR' is not a whole number
            {sequence: {from-json: n}, time: {from-json: t}} | FAILED at receive: the event has nothing where 'time' points
            {sequence: {from-json: seq}}                     | FAILED at receive: no event came within 2 s; 'events' does not fit
            """)
    void aFeedIsOnlyListenedTo(String events, String outcome) throws IOException {
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.sse()
                        .sendString(
                                Flux.just("data:{\"n\":7,\"k\":\"EUR\"}\n\n").concatWith(Flux.never())))
                .bindNow();
        try {
            Path file = Files.writeString(
                    folder.resolve("feed.yaml"),
                    "url: http://127.0.0.1:" + server.port() + "\nsse: /feed\nevents: " + events);

            assertThat(check(file, 2)).as("%s", printed).isEqualTo(outcome.startsWith("ok"));
            assertThat(printed).contains("sse feed   " + outcome);
        } finally {
            server.disposeNow();
        }
    }

    @Test
    void namesTheStepThatFailed() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> false)) {
            Path file = server.describe(folder);
            Files.writeString(folder.resolve("users.csv"), "token\nst0len\n");
            Files.writeString(file, Files.readString(file).replace(GuardedServer.ADMIN_KEY, "wr0ng"));

            assertThat(check(file, 5)).isFalse();
        }

        assertThat(printed)
                .contains(
                        "ws         FAILED at subscribe: no answer within 5 s at opening step 3, which expects ^welcome"
                                + " and got who is ***?",
                        "sse        FAILED at subscribe: the server answered 403",
                        "cost of node-1 FAILED at read: the Prometheus endpoint: it answered 401")
                .doesNotContain("st0len", "wr0ng");
    }

    @Test
    void aRefusalInsideA200FailsThePublish() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> true)) {
            assertThat(check(server.describe(folder), 30)).isFalse();
        }

        assertThat(printed)
                .contains(
                        "ws         FAILED at publish: the server answered denied ***",
                        "sse        FAILED at publish: the server answered 200 ({\"error\":\"not now, ***\"})");
    }
}
