package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How to read the messages that a server sends of its own accord.
 *
 * @param topic what {@code ${topic}} stands for; null for a new one in each run
 * @param each the path of a list, where one frame or reply holds several
 * @param ignore marks what is meant for one client only, such as a heartbeat
 */
@API(status = INTERNAL)
public record Events(
        @Nullable String topic,
        @Nullable List<String> each,
        Protocol.@Nullable Source sequence,
        Protocol.@Nullable Source key,
        Protocol.@Nullable Source time,
        @Nullable Pattern ignore) {
    /** Each frame is an event, known by its content. */
    public static final Events PLAIN = new Events(null, null, null, null, null, null);
}
