package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One operation of the OpenAPI description, which can be called and holds the answer to what it describes. */
record DescribedOperation(JsonNode document, String method, String path, JsonNode operation) {

    /** A value for a parameter, and whether the description allows it. */
    record Sample(String name, String value, boolean valid) {}

    static List<DescribedOperation> in(JsonNode document) {
        return document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(entry -> new DescribedOperation(
                                document, entry.getKey().toUpperCase(Locale.ROOT), path.getKey(), entry.getValue())))
                .toList();
    }

    boolean isOpen() {
        return operation.has("security") && operation.get("security").isEmpty();
    }

    /** Values on both sides of every bound that a parameter has. */
    List<Sample> samples() {
        List<Sample> samples = new ArrayList<>();
        for (JsonNode parameter : parameters()) {
            JsonNode schema = resolve(parameter.get("schema"));
            List<String> values = new ArrayList<>();
            schema.path("examples").forEach(example -> values.add(example.asString()));
            if (schema.has("pattern")) {
                values.add(".A");
            }
            if (schema.has("maxLength")) {
                int most = schema.get("maxLength").asInt();
                values.addAll(List.of("a".repeat(most), "a".repeat(most + 1)));
            }
            if (schema.has("maximum")) {
                int least = schema.get("minimum").asInt();
                int most = schema.get("maximum").asInt();
                IntStream.of(least - 1, least, most, most + 1).forEach(number -> values.add("" + number));
            }
            if (schema.get("type").asString().equals("boolean")) {
                values.addAll(List.of("true", "false", "yes"));
            }
            values.forEach(
                    value -> samples.add(new Sample(parameter.get("name").asString(), value, allows(schema, value))));
        }
        return samples;
    }

    private static boolean allows(JsonNode schema, String value) {
        return switch (schema.get("type").asString()) {
            case "boolean" -> value.matches("true|false");
            case "integer" ->
                Integer.parseInt(value) >= schema.path("minimum").asInt(Integer.MIN_VALUE)
                        && Integer.parseInt(value) <= schema.path("maximum").asInt(Integer.MAX_VALUE);
            default ->
                value.matches(schema.path("pattern").asString("(?s).*"))
                        && value.length() <= schema.path("maxLength").asInt(Integer.MAX_VALUE);
        };
    }

    /** Sends no handshake and no offer, so a connection is never opened. */
    HttpResponse<String> call(Service service, Map<String, String> values, String... headers) {
        String target = path;
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        List<String> allHeaders = new ArrayList<>(List.of(headers));
        for (JsonNode parameter : parameters()) {
            String name = parameter.get("name").asString();
            String place = parameter.get("in").asString();
            if (place.equals("path")) {
                target = target.replace("{" + name + "}", values.getOrDefault(name, "news"));
            } else if (values.containsKey(name) && place.equals("query")) {
                query.add(name + "=" + values.get(name));
            } else if (values.containsKey(name)) {
                allHeaders.addAll(List.of(name, values.get(name)));
            }
        }
        HttpRequest request = service.request(target + query, allHeaders.toArray(String[]::new))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        // Over HTTP/2, closing a body before the response is in hand fails the whole request.
        CompletableFuture<Stream<String>> endless = new CompletableFuture<>();
        HttpResponse<String> response = service.http
                .sendAsync(request, head -> bodyUnlessEndless(head, endless))
                .join();
        endless.thenAccept(Stream::close);
        requireDescribed(response);
        return response;
    }

    private static BodySubscriber<String> bodyUnlessEndless(
            HttpResponse.ResponseInfo response, CompletableFuture<Stream<String>> endless) {
        if (!typeOf(response.headers()).equals("text/event-stream")) {
            return BodySubscribers.ofString(UTF_8);
        }
        return BodySubscribers.mapping(BodySubscribers.ofLines(UTF_8), lines -> {
            endless.complete(lines);
            return "";
        });
    }

    private static String typeOf(HttpHeaders headers) {
        return headers.firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
    }

    private void requireDescribed(HttpResponse<String> response) {
        JsonNode described = resolve(operation.get("responses").path("" + response.statusCode()));
        JsonNode content = described.path("content").path(typeOf(response.headers()));
        assertThat(content.isObject())
                .as("%s describes %d as %s", this, response.statusCode(), typeOf(response.headers()))
                .isTrue();
        if (typeOf(response.headers()).endsWith("json") && content.has("schema")) {
            requireFit(Service.json(response.body()), resolve(content.get("schema")));
        }
    }

    private void requireFit(JsonNode value, JsonNode schema) {
        assertThat(schema.isObject()).as("%s describes %s", this, value).isTrue();
        String type = value.isNumber() ? "integer" : value.getNodeType().name();
        assertThat(type)
                .as("the type of %s", value)
                .isEqualToIgnoringCase(schema.get("type").asString());
        if (value.isObject()) {
            schema.path("required")
                    .forEach(name -> assertThat(value.propertyNames()).contains(name.asString()));
            value.forEachEntry((name, part) ->
                    requireFit(part, resolve(schema.get("properties").path(name))));
        } else if (value.isArray()) {
            value.forEach(item -> requireFit(item, resolve(schema.get("items"))));
        } else {
            assertThat(allows(schema, value.asString()))
                    .as("%s allows %s", schema, value)
                    .isTrue();
        }
    }

    private List<JsonNode> parameters() {
        return operation.path("parameters").valueStream().map(this::resolve).toList();
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref")
                ? document.requiredAt(node.get("$ref").asString().substring(1))
                : node;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
