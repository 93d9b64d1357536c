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
