package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Origin and token checks, which come before any engine. */
class AccessContractTest extends Contract {
    private static final String LISTED = "https://app.example";
    private static final String TOKEN = "?token=s3cret";

    AccessContractTest() {
        super("token=s3cret", "webrtc.enabled=false", "allowed-origins=https://App.example:443");
    }

    /** The two reactive engines share all that is tested here. */
    @Override
    List<EngineName> engines() {
        return List.of(EngineName.CURSOR, EngineName.SERVLET);
    }

    @Override
    void everySubscriberHasLeft() {
        // Reading the meters would take the token.
    }

    @Test
    void healthIsNoWayPastTheToken() throws IOException {
        for (String path : List.of("/../prometheus", "/%2e%2e/prometheus", "/..;/prometheus", "/..%2Fprometheus")) {
            try (RawClient client = new RawClient(service)) {
                client.get("/actuator/health" + path);
                assertThat(client.readThrough("\r\n")).as(path).startsWith("HTTP/1.1 40");
            }
        }
    }

    private String upgrade(String path, String... headers) throws IOException {
        try (RawClient client = new RawClient(service)) {
            return client.upgrade(path, headers);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/topics/t/ws",
                "/topics/t/sse",
                "/topics/t/poll",
                "/topics/t/long-poll",
                "/topics/t/messages",
                "/topics/t/webrtc",
                "/topics/t/webrtc/1",
                "/topics/t/sockjs/info",
                "/stomp",
                "/stomp/sockjs/info",
                "/echo",
                "/echo/ws",
                "/actuator/prometheus",
                "/actuator/metrics",
                "/actuator/healthy",
                "/nowhere"
            })
    void everyPathNeedsTheTokenAndAKnownOrigin(String path) {
        assertProblem(service.get(path), 401, "token");
        assertProblem(service.get(path + "?token=s3cre"), 401, "token");
        assertProblem(service.post(path, new byte[1], "Authorization", "Bearer s3cret2"), 401, "token");
        assertProblem(
                service.post(path + TOKEN, new byte[1], "Origin", "https://other.example"),
                403,
                "pushbench.allowed-origins");
    }

    @Test
    void theTokenWorksAsHeaderOrParameterAndHealthNeedsNone() throws IOException {
        assertThat(service.get("/topics/t/poll", "Authorization", "bearer s3cret")
                        .statusCode())
                .isEqualTo(200);
        assertThat(upgrade("/topics/t/ws" + TOKEN)).startsWith("HTTP/1.1 101");
        assertThat(upgrade("/topics/t/ws")).startsWith("HTTP/1.1 401").contains("WWW-Authenticate: Bearer");
        assertThat(service.get("/actuator/health").statusCode()).isEqualTo(200);
        assertThat(service.get("/actuator/health/readiness").statusCode()).isEqualTo(200);
    }

    @Test
    void webRtcCanBeTurnedOff() {
        String remedy = engine == EngineName.SERVLET ? "pushbench.engine=cursor" : "pushbench.webrtc.enabled";
        assertProblem(DataChannel.post(service, "/topics/t/webrtc" + TOKEN, "v=0"), 501, remedy);
    }

    @Test
    void anUpgradeNeedsTheOwnOrAListedOrigin() throws IOException {
        for (String origin : List.of("http://127.0.0.1:" + service.port, LISTED)) {
            assertThat(upgrade("/topics/t/ws" + TOKEN, "Origin: " + origin)).startsWith("HTTP/1.1 101");
        }
        for (String origin : List.of(
                "http://127.0.0.1", "http://127.0.0.1:1", "null", "http://app.example", LISTED + ".other.example")) {
            assertThat(upgrade("/topics/t/ws" + TOKEN, "Origin: " + origin)).startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void aListedOriginGetsCorsHeadersAlsoOnErrors() {
        for (String path : List.of("/topics/t/poll" + TOKEN, "/topics/t/poll", "/actuator/health")) {
            assertThat(service.get(path, "Origin", LISTED).headers().allValues("Access-Control-Allow-Origin"))
                    .containsExactly(LISTED);
        }
    }

    @Test
    void aPreflightNeedsAListedOriginButNoToken() {
        HttpRequest.Builder preflight = service.request("/topics/t/messages", "Access-Control-Request-Method", "POST")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody());
        HttpResponse<String> allowed = service.send(preflight.setHeader("Origin", LISTED));
        assertThat(allowed.statusCode()).isEqualTo(204);
        assertThat(allowed.headers().firstValue("Access-Control-Allow-Origin")).hasValue(LISTED);
        assertThat(allowed.headers().firstValue("Access-Control-Allow-Headers").orElseThrow())
                .contains("Authorization", "Last-Event-ID");
        assertProblem(service.send(preflight.setHeader("Origin", "https://other.example")), 403, "other.example");
    }
}
