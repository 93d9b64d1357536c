package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class MonitoringEndpointTest {
    private HttpServer server;

    private MonitoringEndpoint serve(Map<String, String> headers, HttpHandler handler) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                handler.handle(exchange);
            }
        });
        server.start();
        return new MonitoringEndpoint(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/"), headers, null);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({"200, true", "204, true", "302, true", "401, true", "426, true", "404, false", "503, false"})
    void aServerIsReadyOnceItsApplicationAnswers(int status, boolean ready) throws IOException {
        AtomicInteger requests = new AtomicInteger();
        MonitoringEndpoint page = serve(Map.of(), exchange -> {
            requests.incrementAndGet();
            exchange.getResponseHeaders().add("Location", "/login");
            exchange.sendResponseHeaders(status, -1);
        });

        assertThat(page.obstacle().orElse("ready")).isEqualTo(ready ? "ready" : "it answered " + status);
        assertThat(requests).hasValue(1);
        assertThat(page.tryCall("GET").isPresent()).isEqualTo(status == 200);
    }

    @Test
    void anEndlessBodyShowsReadinessAndIsRefusedAsAReading() throws IOException {
        MonitoringEndpoint page = serve(Map.of(), exchange -> {
            exchange.sendResponseHeaders(200, 0);
            byte[] block = new byte[1 << 16];
            while (true) {
                exchange.getResponseBody().write(block);
            }
        });

        assertThat(page.obstacle()).isEmpty();
        assertThatThrownBy(() -> page.call("GET")).hasMessage("its answer is larger than the limit of 64 MB");
    }

    @Test
    void aBodyThatNeverComesIsGivenUp() throws IOException {
        CompletableFuture<Void> givenUp = new CompletableFuture<>();
        MonitoringEndpoint page = serve(Map.of(), exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            givenUp.join();
        });

        try {
            assertThatThrownBy(() -> page.call("GET")).hasMessage("it gave no answer within 10 s");
        } finally {
            givenUp.complete(null);
        }
    }

    @Test
    void readingsShareAConnectionAndOfferNoUpgrade() throws IOException {
        MonitoringEndpoint page = serve(Map.of("X-Key", "k"), exchange -> {
            byte[] body = (exchange.getRequestHeaders().get("X-Key") + " "
                            + exchange.getRequestHeaders().get("Upgrade") + " " + exchange.getRemoteAddress())
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        });

        assertThat(page.call("GET"))
                .startsWith("[k] null ")
                .isEqualTo(page.below("gc").call("POST"));
    }

    @Test
    void aHeaderWithALineBreakIsRefusedWithoutItsValue() throws IOException {
        MonitoringEndpoint page =
                serve(Map.of("X-Key", "s3cret\r\nHost: other"), exchange -> exchange.sendResponseHeaders(200, -1));

        assertThatThrownBy(() -> page.call("GET")).hasMessage("the header X-Key cannot be sent");
    }
}
