package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** What every kind of client must see when the service stops. */
final class Farewell {
    private Farewell() {}

    static void assertOrderly(Service service, Runnable stop) throws IOException {
        String head = service.head("t");
        try (JdkWebSocket socket = new JdkWebSocket(service, "/topics/t/ws");
                JdkWebSocket echo = new JdkWebSocket(service, "/echo/ws");
                RawClient events = new RawClient(service);
                RawClient stuck = RawClient.webSocket(service, "/topics/big/ws")) {
            assertThat(stuck.readFrame().payload()).contains("ready");
            service.publish("big", "x".repeat(2_000_000));
            events.get("/topics/t/sse");
            events.readThrough("}\n\n\r\n");
            var poll = service.sendAsync(service.request("/topics/t/long-poll?timeout=120&after=" + head));
            service.awaitSubscribers(Via.LONG_POLL, 1);

            stop.run();

            assertThat(socket.closeCode).succeedsWithin(Service.PATIENCE).isEqualTo(1001);
            assertThat(echo.closeCode).succeedsWithin(Service.PATIENCE).isEqualTo(1001);
            assertThat(events.readToEnd()).as("the last chunk").isEqualTo("0\r\n\r\n");
            assertThat(poll.join().body()).isEqualTo("{\"cursor\":\"%s\",\"messages\":[]}", head);
        }
    }
}
