package dev.pushbench.server.topic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TopicsTest {
    private final AtomicLong clock = new AtomicLong();
    private final Topics topics =
            new Topics(1, Duration.ofNanos(10), new Retention(10, 1000, Duration.ofDays(1), 100, 500), clock::get);

    private void tidyAfter(long nanos) {
        clock.addAndGet(nanos);
        topics.tidy();
    }

    @Test
    void expiryCountsFromTheLastRelease() {
        Topic topic = topics.acquire("a");
        topic.publish(new byte[1]);
        tidyAfter(100);
        topic.release();
        tidyAfter(9);
        assertThatThrownBy(() -> topics.acquire("b")).isInstanceOf(CapacityException.class);
        tidyAfter(1);
        assertThat(topics.retainedBytes()).isZero();
        assertThat(topics.acquire("a").log().head()).isZero();
    }

    @Test
    void aTopicIsNeverForgottenWhileItIsHeld() {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> tidying = CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        tidyAfter(10);
                    }
                },
                task -> new Thread(task).start());
        try {
            for (int i = 0; i < 100_000; i++) {
                Topic held = topics.acquire("a");
                assertThat(topics.acquire("a")).isSameAs(held);
                held.release();
                held.release();
            }
        } finally {
            done.set(true);
            tidying.join();
        }
    }

    @Test
    void aPublishIsRefusedWholeOnceTheCeilingIsPassed() {
        Topic topic = topics.acquire("a");
        topic.publish("x".repeat(600).getBytes(UTF_8));
        assertThatThrownBy(() -> topic.publish(new byte[1])).isInstanceOf(CapacityException.class);
        assertThat(topic.log().head()).isEqualTo(1);
        assertThat(topics.published()).isEqualTo(1);
    }
}
