package dev.pushbench.lab.worker;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Requests and answers as JSON. An answer has its {@code value}, or the {@code error} that kept it from one. */
final class Messages {
    /** A target's file of users may be this large. */
    private static final int LONGEST_TEXT = 256 << 20;

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(LONGEST_TEXT)
                            .build())
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Messages() {}

    static byte[] write(Request<?> request) {
        return JSON.writeValueAsBytes(request);
    }

    static Request<?> readRequest(byte[] bytes, int offset, int length) {
        try {
            Request<?> request = JSON.readValue(bytes, offset, length, Request.class);
            if (request != null) {
                return request;
            }
        } catch (JacksonException e) {
            // Its message would quote the request, which may hold a secret.
        }
        throw new LabException("it could not read a request");
    }

    static byte[] value(@Nullable Object answer) {
        return JSON.writeValueAsBytes(Collections.singletonMap("value", answer));
    }

    static byte[] error(String cause) {
        return JSON.writeValueAsBytes(Map.of("error", cause));
    }

    static <A> A readAnswer(Request<A> request, byte[] bytes) {
        JsonNode answer = JSON.readTree(bytes);
        if (answer.has("error")) {
            throw new LabException(answer.path("error").asString());
        }
        JavaType type =
                JSON.getTypeFactory().findFirstTypeParameter(JSON.constructType(request.getClass()), Request.class);
        return requireNonNull(JSON.treeToValue(answer.path("value"), type));
    }
}
