package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Polls take a shorter way through the service than other requests, which must not show on a shared connection. */
class PipeliningContractTest extends Contract {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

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
        Matcher length = LENGTH.matcher(head);
        assertThat(length.find()).as(head).isTrue();
        return head.substring(9, 13) + new String(client.read(Integer.parseInt(length.group(1))), UTF_8);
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
