package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.request.Route;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The page's files and the OpenAPI description, on a service that has a token. */
class PageContractTest extends Contract {

    private static final String[] TOKEN = {"Authorization", "Bearer s3cret"};

    PageContractTest() {
        super("token=s3cret");
    }

    /** Reading the meters would need the token. */
    @Override
    void everySubscriberHasLeft() {}

    @Test
    void thePagesFilesNeedNoTokenAndComeUnderAStrictPolicy() {
        Map.of("/", "text/html", "/page/race/chart.js", "text/javascript", "/page/style.css", "text/css")
                .forEach((path, type) -> {
                    HttpResponse<String> response = service.get(path);
                    assertThat(response.statusCode()).isEqualTo(200);
                    assertThat(header(response, "Content-Type")).startsWith(type);
                    assertThat(header(response, "Content-Security-Policy"))
                            .startsWith("default-src 'none'; script-src 'self';")
                            .doesNotContain("unsafe");
                    assertThat(service.get(path, "If-None-Match", header(response, "ETag"))
                                    .statusCode())
                            .isEqualTo(304);
                });
    }

    @Test
    void whatIsNotOneOfThoseFilesNeedsTheToken() {
        for (String path : List.of("/openapi.json", "/page/", "/page/nothing.js", "/page/../actuator/info")) {
            Service.assertProblem(service.get(path), 401, "token");
        }
        for (String path : List.of("/page/nothing.js", "/page/index.html", "/page/openapi.yaml")) {
            Service.assertProblem(service.get(path, TOKEN), 404, "There is nothing at " + path);
        }
    }

    private static String header(HttpResponse<String> response, String name) {
        return response.headers().firstValue(name).orElseThrow();
    }

    private List<DescribedOperation> operations() {
        return DescribedOperation.in(
                Service.json(service.get("/openapi.json", TOKEN).body()));
    }

    @Test
    void theDescriptionHasEveryRoute() {
        assertThat(operations().stream()
                        .map(operation -> Route.of(operation.path()))
                        .filter(Objects::nonNull))
                .containsExactlyInAnyOrder(Route.values());
    }

    @Test
    void everyDescribedOperationAnswersAsDescribed() {
        service.post("/topics/news/messages", "hello".getBytes(UTF_8), TOKEN);
        for (DescribedOperation operation : operations()) {
            assertThat(operation.call(service, Map.of()).statusCode())
                    .as("%s without the token", operation)
                    .isEqualTo(operation.isOpen() ? 200 : 401);
            assertThat(operation
                            .call(service, Map.of(), "Origin", "https://other.example")
                            .statusCode())
                    .isEqualTo(403);
            operation.call(service, Map.of(), TOKEN);
        }
    }

    @Test
    void everyDescribedParameterIsReadWithinItsDescribedBounds() {
        for (DescribedOperation operation : operations()) {
            operation.samples().forEach(sample -> {
                HttpResponse<String> response = operation.call(service, Map.of(sample.name(), sample.value()), TOKEN);
                boolean blamed = response.statusCode() == 400
                        && Service.json(response.body())
                                .get("detail")
                                .asString()
                                .matches("(A )?" + sample.name() + " .*");
                if (response.statusCode() != 501) {
                    assertThat(blamed).as("%s refuses %s", operation, sample).isEqualTo(!sample.valid());
                }
            });
        }
    }
}
