package dev.pushbench.server.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/** One call of {@code log.lua}, which describes the operations and their arguments. */
final class Script {
    static final byte[] SOURCE = source();

    /** Lets a topic in Redis outlast the copies that nodes have not yet got round to forgetting. */
    private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(2);

    private final List<byte[]> arguments = new ArrayList<>();

    Script(String operation) {
        add(operation).add(ThreadLocalRandom.current().nextLong());
    }

    /** The arguments that every call on one connection begins with. */
    static List<byte[]> preamble(Settings settings, String runId, String channelPrefix) {
        return Stream.of(
                        runId,
                        channelPrefix,
                        settings.retention().messages(),
                        settings.retention().size().toBytes(),
                        settings.retention().age().toMillis(),
                        settings.topicExpiry().plus(EXPIRY_MARGIN).toMillis(),
                        settings.idempotency().keys(),
                        settings.idempotency().age().toMillis())
                .map(value -> value.toString().getBytes(US_ASCII))
                .toList();
    }

    static String text(Object reply) {
        return new String((byte[]) reply, US_ASCII);
    }

    Script add(byte[] bytes) {
        arguments.add(bytes);
        return this;
    }

    Script add(String ascii) {
        return add(ascii.getBytes(US_ASCII));
    }

    Script add(long number) {
        return add(Long.toString(number));
    }

    byte[][] argumentsAfter(List<byte[]> preamble) {
        return Stream.concat(preamble.stream(), arguments.stream()).toArray(byte[][]::new);
    }

    private static byte[] source() {
        try {
            return new ClassPathResource("log.lua", Script.class).getContentAsByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
