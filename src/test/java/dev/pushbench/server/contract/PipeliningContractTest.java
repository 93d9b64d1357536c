package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Polls take a shorter way through the service than other requests, which must not show on a shared connection. */
class PipeliningContractTest extends Contract {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

    private static final String ORIGIN = "https://app.example";

    PipeliningContractTest() {
        super("allowed-origins=" + ORIGIN);
    }

    @Override
    List<EngineName> engines() {
        return List.of(EngineName.CURSOR);
    }

    private String request(String method, String rest, String body) {
        return method + " " + path(rest) + " HTTP/1.1\r\nHost: x\r\nContent-Length: " + body.length() + "\r\n\r\n"
                + body;
    }

    private static String reply(RawClient client) throws IOException {
        String head = client.readThrough("\r\n\r\n");
        return head.substring(9, 13) + body(client, head);
    }

    private static String body(RawClient client, String head) throws IOException {
        Matcher length = LENGTH.matcher(head);
        assertThat(length.find()).as(head).isTrue();
        return new String(client.read(Integer.parseInt(length.group(1))), UTF_8);
    }

    @Test
    void repliesKeepTheOrderOfTheirRequestsBehindAParkedPoll() throws IOException {
        String head = service.head(topic);
        try (RawClient client = new RawClient(service)) {
            client.write(request("GET", "long-poll?after=" + head, "")
                    + request("GET", "poll?limit=0", "")
                    + request("POST", "messages", "second")
                    + request("GET", "poll?after=" + at(head, 1), ""));
            service.awaitSubscribers(Via.LONG_POLL, 1);
            service.publish(topic, "first");

            assertThat(reply(client)).startsWith("200").contains("first").doesNotContain("second");
            assertThat(reply(client)).startsWith("400").contains("limit");
            assertThat(reply(client)).isEqualTo("200 {\"id\":\"" + at(head, 2) + "\"}");
            assertThat(reply(client)).startsWith("200").contains("second").doesNotContain("first");

            client.write(request("GET", "poll", ""));
            assertThat(reply(client)).contains(at(head, 2));
        }
    }

    @Test
    void aPollWaitsItsTurnBehindOneThatTookTheLongWay() throws IOException {
        String head = service.head(topic);
        try (RawClient client = new RawClient(service)) {
            client.write(request("GET", "long-poll?x=%41&after=" + head, "") + request("GET", "poll", ""));
            service.awaitSubscribers(Via.LONG_POLL, 1);
            service.publish(topic, "first");

            assertThat(reply(client)).contains("first");
            assertThat(reply(client)).contains("\"messages\":[]");
        }
    }

    @Test
    void aThousandPollsInOneWriteAreAllAnsweredInOrder() throws IOException {
        String head = service.head(topic);
        service.publish(topic, "a");
        service.publish(topic, "b");
        try (RawClient client = new RawClient(service)) {
            client.write(IntStream.range(0, 1000)
                    .mapToObj(n -> request("GET", "poll?limit=1&after=" + at(head, n % 2), ""))
                    .collect(Collectors.joining()));

            for (int n = 0; n < 1000; n++) {
                assertThat(Service.json(reply(client).substring(4))
                                .get("cursor")
                                .asString())
                        .isEqualTo(at(head, n % 2 + 1));
            }
        }
    }

    /** After this, the service knows the connection's polls by their bytes. */
    private void repeat(RawClient client, String rest) throws IOException {
        for (int i = 0; i < 2; i++) {
            client.write(request("GET", rest, ""));
            assertThat(reply(client)).startsWith("200");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 15_000, 1_000_000})
    void aRepeatedPollGetsTheSameBytesAsAFirstOne(int size) throws IOException {
        String head = service.head(topic);
        service.publish(topic, "a");
        service.publish(topic, "b".repeat(size));
        service.publish(topic, "c");
        try (RawClient client = new RawClient(service)) {
            for (String cursor : List.of(head, at(head, 1), at(head, 2), "elsewhere-12", at(head, 3))) {
                try (RawClient first = new RawClient(service)) {
                    first.get(path("poll?after=" + cursor + "&limit=1"), "Origin: " + ORIGIN);
                    client.get(path("poll?after=" + cursor + "&limit=1"), "Origin: " + ORIGIN);
                    String headers = first.readThrough("\r\n\r\n");
                    assertThat(client.readThrough("\r\n\r\n"))
                            .isEqualTo(headers)
                            .contains(ORIGIN);
                    assertThat(body(client, headers)).isEqualTo(body(first, headers));
                }
            }
        }
    }

    @Test
    void aPollThatDiffersInMoreThanAGoodCursorIsCheckedAfresh() throws IOException {
        String head = service.head(topic);
        try (RawClient client = new RawClient(service)) {
            repeat(client, "poll?after=" + head);
            client.write(request("GET", "poll?after=" + head + "x", ""));
            assertThat(reply(client)).startsWith("400").contains("after");
            repeat(client, "poll?after=" + head);
            for (int i = 0; i < 2; i++) {
                client.get(path("poll?after=" + head), "Origin: https://other.example");
                assertThat(reply(client)).startsWith("403");
            }
        }
    }

    @Test
    void aBodyThatLooksLikeARepeatedPollIsPublished() throws IOException {
        String poll = "poll?after=" + service.head(topic);
        String body = request("GET", poll, "");
        try (RawClient client = new RawClient(service)) {
            repeat(client, poll);
            client.write("POST " + path("messages") + " HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: "
                    + body.length() + "\r\n\r\n");
            assertThat(client.readThrough("\r\n\r\n")).startsWith("HTTP/1.1 100");
            client.write(body);
            assertThat(reply(client)).startsWith("200 {\"id\"");
        }
    }

    @Test
    void requestsWaitBehindARepeatedPollThatIsParked() throws IOException {
        String head = service.head(topic);
        service.publish(topic, "first");
        try (RawClient client = new RawClient(service)) {
            repeat(client, "long-poll?after=" + head);
            client.write(request("GET", "long-poll?after=" + at(head, 1), ""));
            service.awaitSubscribers(Via.LONG_POLL, 1);
            client.write(request("GET", "long-poll?after=" + head, ""));
            Service.eventually(
                    () -> assertThat(service.budget("used_bytes", "inbound")).isPositive());
            service.publish(topic, "second");

            assertThat(reply(client)).contains("second").doesNotContain("first");
            assertThat(reply(client)).contains("first", "second");
        }
    }

    @Test
    void aRepeatedPollWithoutRoomIsRefusedAndTheNextIsServed() throws IOException {
        String head = service.head(topic);
        service.publish(topic, "x".repeat(100_000));
        Account outbound = service.bean(MemoryBudget.class).outbound();
        try (RawClient client = new RawClient(service)) {
            for (int i = 0; i < 2; i++) {
                client.get(path("poll?after=" + at(head, 1)), "Origin: " + ORIGIN);
                assertThat(reply(client)).startsWith("200");
            }
            try (Lease others = outbound.lease()) {
                others.resize(outbound.limitBytes() - 1000);
                client.get(path("poll?after=" + head), "Origin: " + ORIGIN);
                String headers = client.readThrough("\r\n\r\n");
                assertThat(headers)
                        .startsWith("HTTP/1.1 503")
                        .contains("Retry-After: 2", "application/problem+json", ORIGIN)
                        .doesNotContain("application/json");
                assertThat(body(client, headers)).contains("pushbench.memory-budget");
            }
            client.get(path("poll?after=" + head), "Origin: " + ORIGIN);
            assertThat(reply(client)).startsWith("200").hasSizeGreaterThan(100_000);
        }
    }

    @Test
    void aConnectionThatHasPolledCanStillBeUpgraded() throws IOException {
        try (RawClient client = new RawClient(service)) {
            client.write(request("GET", "poll", ""));
            assertThat(reply(client)).startsWith("200");

            assertThat(client.upgrade(path("ws"))).startsWith("HTTP/1.1 101");
            assertThat(client.readFrame().payload()).contains("ready");
        }
    }
}
