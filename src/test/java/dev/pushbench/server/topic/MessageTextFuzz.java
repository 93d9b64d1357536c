package dev.pushbench.server.topic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.request.MessageRules;
import java.util.Arrays;
import tools.jackson.databind.json.JsonMapper;

/** The UTF-8 check agrees with the JDK, and Jackson reads escaped text back as it was. */
public final class MessageTextFuzz {

    private MessageTextFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        byte[] utf8 = text.getBytes(UTF_8);
        assertThat(MessageRules.isUtf8(input)).isEqualTo(Arrays.equals(input, utf8));

        String json = '"' + new String(JsonText.escape(utf8), UTF_8) + '"';
        assertThat(JsonMapper.shared().readValue(json, String.class)).isEqualTo(text);
    }
}
