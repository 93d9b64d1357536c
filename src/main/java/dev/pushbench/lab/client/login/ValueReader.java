package dev.pushbench.lab.client.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.buffer.JsonPath;
import dev.pushbench.lab.targetfile.Protocol.Source;
import dev.pushbench.lab.targetfile.Secrets;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Takes the values that a {@code save} names from a reply or a frame, and makes secrets of them. */
final class ValueReader {
    static final int LONGEST = 64 << 10;

    private final Secrets secrets;

    ValueReader(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Those that are there. All of them are hidden from now on, whether or not they are used. */
    Map<String, String> read(Map<String, Source> save, HttpHeaders headers, String text) {
        Map<String, String> values = new HashMap<>();
        save.forEach((name, source) -> {
            String value = find(source, headers, text);
            if (value != null && !value.isEmpty()) {
                // Only the start of a value that is too long can ever be quoted.
                secrets.addSaved(value.substring(0, Math.min(value.length(), LONGEST)));
                values.put(name, value);
            }
        });
        return values;
    }

    /** Why the values that were read will not do, to follow "with". */
    static Optional<String> fault(Map<String, Source> save, Map<String, String> values) {
        for (String name : save.keySet()) {
            String value = values.get(name);
            if (value == null || value.length() > LONGEST) {
                return Optional.of(
                        (value == null ? "no value" : "more than 65,536 characters") + " to save as '" + name + "'");
            }
        }
        return Optional.empty();
    }

    private @Nullable String find(Source source, HttpHeaders headers, String text) {
        if (source instanceof Source.Header header) {
            String value = headers.get(header.name());
            // Netty reads one character for each byte.
            return value == null ? null : new String(value.getBytes(ISO_8859_1), UTF_8);
        }
        if (source instanceof Source.Json json) {
            return field(text, json.path());
        }
        String last = null;
        for (Matcher found = ((Source.Match) source).pattern().matcher(text); found.find(); ) {
            last = found.group(1) == null ? last : found.group(1);
        }
        return last;
    }

    /** Many protocols put a code or some headers before their JSON. */
    private @Nullable String field(String text, List<String> path) {
        int start = 0;
        while (start < text.length() && text.charAt(start) != '{' && text.charAt(start) != '[') {
            start++;
        }
        String json = text.substring(start);
        byte[] bytes = json.getBytes(UTF_8);
        String value = JsonPath.find(bytes, 0, bytes.length, path);
        String written = JsonPath.findAsWritten(json, path);
        if (written != null && !written.equals(value)) {
            secrets.addSaved(written.substring(0, Math.min(written.length(), LONGEST)));
        }
        return value;
    }
}
