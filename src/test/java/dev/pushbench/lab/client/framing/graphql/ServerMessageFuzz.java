package dev.pushbench.lab.client.framing.graphql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A result's data is located exactly, whatever it holds and wherever it stands. Any other input is read or refused. */
public final class ServerMessageFuzz {
    private static final JsonMapper JSON = new JsonMapper();

    private ServerMessageFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        String string = JSON.writeValueAsString(text);
        String data = "{\"data\":[" + string + "],\"type\":{}}";
        byte[] frame = ("??{\"x\":[" + string + "],\"payload\": {\"errors\": [{\"message\":" + string + "}], \"data\": "
                        + data + " },\"id\":" + string + ",\"type\":\"next\"}??")
                .getBytes(UTF_8);

        ServerMessage result = ServerMessage.parse(frame, 2, frame.length - 2).orElseThrow();

        assertThat(List.of(result.type(), result.id(), result.error(), data(result, frame)))
                .containsExactly("next", text, text, data);
        ServerMessage.parse(input, 0, input.length)
                .filter(ServerMessage::hasData)
                .ifPresent(message ->
                        assertThat(data(message, input)).startsWith("{").endsWith("}"));
    }

    private static String data(ServerMessage message, byte[] frame) {
        return new String(frame, message.dataFrom(), message.dataTo() - message.dataFrom(), UTF_8);
    }
}
