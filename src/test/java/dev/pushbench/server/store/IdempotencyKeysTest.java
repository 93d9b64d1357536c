package dev.pushbench.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.server.config.Settings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class IdempotencyKeysTest {
    private final AtomicLong clock = new AtomicLong();
    private final AtomicInteger published = new AtomicInteger();

    private IdempotencyKeys keys(int count) {
        return new IdempotencyKeys(new Settings.Idempotency(count, Duration.ofMillis(1)), clock::get);
    }

    private String publish(IdempotencyKeys keys, String key) {
        return keys.once("t", key, () -> "e-" + published.incrementAndGet());
    }

    @Test
    void aKeyIsForgottenAtItsAgeAndThenStartsAfresh() {
        IdempotencyKeys keys = keys(10);
        publish(keys, "a");
        clock.set(999_999);
        assertThat(publish(keys, "a")).isEqualTo("e-1");
        clock.set(1_000_000);
        assertThat(publish(keys, "a")).isEqualTo("e-2");
        assertThat(publish(keys, "a")).isEqualTo("e-2");
    }

    @Test
    void theOldestKeyGoesFirst() {
        IdempotencyKeys keys = keys(2);
        assertThat(Stream.of("a", "b", "a", "c", "b", "a").map(key -> publish(keys, key)))
                .containsExactly("e-1", "e-2", "e-1", "e-3", "e-2", "e-4");
    }

    @Test
    void aRefusedPublishLeavesItsKeyFree() {
        IdempotencyKeys keys = keys(2);
        assertThatThrownBy(() -> keys.once("t", "a", () -> {
                    throw new IllegalStateException("full");
                }))
                .hasMessage("full");
        assertThat(publish(keys, "a")).isEqualTo("e-1");
    }

    @Test
    void repeatsThatRacePublishOnce() {
        IdempotencyKeys keys = keys(20_000);
        Runnable all = () -> IntStream.range(0, 20_000).forEach(i -> publish(keys, "k" + i));
        Stream.generate(() -> CompletableFuture.runAsync(all, task -> new Thread(task).start()))
                .limit(4)
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(published).hasValue(20_000);
    }
}
