package dev.pushbench.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.topic.Start;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The lines are a path and a value for every parameter and header. Each is refused, or read as it was written. */
public final class RequestFuzz {

    private RequestFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] lines = new String(input, UTF_8).split("\n", 2);
        String path = lines[0];
        String value = lines[lines.length - 1];
        Request request = new Typed(path, value);

        if (Route.of(path) != null && path.startsWith(Route.TOPICS)) {
            unlessRefused(request::topicName, name -> assertThat(name).matches("[\\w-][\\w.-]{0,127}"));
        }
        unlessRefused(request::eventStreamStart, start -> {
            if (start instanceof Start.After after) {
                assertThat(after.cursor().toString()).isEqualTo(value.replaceFirst("-0+(?=\\d)", "-"));
            } else {
                assertThat(value).isEqualTo("start");
            }
        });
        unlessRefused(
                request::pollLimit,
                limit -> assertThat(limit).isBetween(1, 10_000).isEqualTo(Integer.valueOf(value)));
        unlessRefused(request::wantsAcks, ack -> assertThat(ack).hasToString(value));
        unlessRefused(
                request::idempotencyKey, key -> assertThat(key).isEqualTo(value).matches("[ -~]{1,255}"));
    }

    private static <T> void unlessRefused(Supplier<T> read, Consumer<T> check) {
        try {
            check.accept(read.get());
        } catch (Refusal refusal) {
            assertThat(refusal.status().value()).isEqualTo(400);
        }
    }

    private record Typed(String path, String value) implements Request {

        @Override
        public String method() {
            return "GET";
        }

        @Override
        public String header(String name) {
            return value;
        }

        @Override
        public String parameter(String name) {
            return value;
        }

        @Override
        public void setResponseHeader(String name, String text) {}
    }
}
