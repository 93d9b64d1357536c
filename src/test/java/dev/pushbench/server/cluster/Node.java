package dev.pushbench.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.store.Publish;
import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Retention;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** A store with its topics and no sockets. It keeps more history than Redis is told to, so any gap is Redis's. */
final class Node implements AutoCloseable {
    final Topics topics;
    final RedisStore store;

    Node(String url, String... settings) {
        Map<String, String> properties =
                new HashMap<>(Map.of("pushbench.redis.url", url, "pushbench.redis.timeout", "30s"));
        Stream.of(settings).map(s -> s.split("=", 2)).forEach(pair -> properties.put("pushbench." + pair[0], pair[1]));
        Settings bound =
                new Binder(new MapConfigurationPropertySource(properties)).bindOrCreate("pushbench", Settings.class);
        Retention ample = new Retention(1_000_000, 1L << 30, Duration.ofDays(1), 1L << 30, 1L << 30);
        topics = new Topics(bound.maxTopics(), bound.topicExpiry(), ample, System::nanoTime);
        store = new RedisStore(bound, topics, new SimpleMeterRegistry());
    }

    CompletableFuture<String> send(String name, byte[] utf8, String key, CompletableFuture<String> previous) {
        Topic topic = topics.acquire(name);
        topic.release();
        return store.publish(new Publish(topic, utf8, key, previous));
    }

    String publish(String name, String text) {
        return send(name, text.getBytes(UTF_8), null, null).join();
    }

    Slice read(String name, String after) {
        Topic topic = topics.acquire(name);
        store.catchUp(topic).join();
        topic.release();
        return topic.log().read(new Start.After(Cursor.parse(after).orElseThrow()), Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    void tidy() {
        topics.tidy();
        store.tidy();
    }

    @Override
    public void close() {
        store.close();
    }
}
