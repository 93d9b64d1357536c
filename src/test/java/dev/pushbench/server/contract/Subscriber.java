package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Any transport as a sequence of messages and notices. */
abstract class Subscriber implements AutoCloseable {
    /** The cursor of the {@code ready} notice, or of a poller's first request. */
    String readyCursor;

    abstract JsonNode next() throws IOException;

    @Override
    public abstract void close();

    final Subscriber awaitReady() throws IOException {
        JsonNode ready = next();
        assertThat(ready.path("notice").asString()).isEqualTo("ready");
        readyCursor = ready.get("cursor").asString();
        return this;
    }

    final void expect(String id, String data) throws IOException {
        assertThat(next())
                .isEqualTo(JsonMapper.shared().createObjectNode().put("id", id).put("data", data));
    }
}
