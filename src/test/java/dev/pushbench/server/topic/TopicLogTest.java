package dev.pushbench.server.topic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import tools.jackson.databind.json.JsonMapper;

/** Properties of the log under arbitrary publishes, reads and passing time, with fixed seeds. */
class TopicLogTest {
    private static final Duration AGE = Duration.ofNanos(1000);
    private static final long PLENTY = Long.MAX_VALUE;

    /** Starts just before the clock's value overflows, as {@code nanoTime} may. */
    private long now = Long.MAX_VALUE - 2000;

    record Step(int topic, int size, int pauseNanos, int readLimit) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.integers().between(0, 2),
                        Arbitraries.integers().between(0, 400),
                        Arbitraries.of(1, 1, 5, 100, 400, 1000),
                        Arbitraries.of(0, 0, 0, 1, 3, 100))
                .as(Step::new)
                .list()
                .ofMaxSize(150);
    }

    private Topics topics(int messages, long bytes, long totalBytes) {
        return new Topics(3, Duration.ofDays(1), new Retention(messages, bytes, AGE, totalBytes, PLENTY), () -> now);
    }

    private static List<Message> retained(Topic topic) {
        return topic.log().read(new Start.Oldest(), Integer.MAX_VALUE, PLENTY).messages();
    }

    private static long bytes(List<Message> messages) {
        return messages.stream().mapToLong(Message::retainedBytes).sum();
    }

    @Property(seed = "1", tries = 300)
    void aReaderGetsEachMessageOnceInOrderOrAnExactGap(
            @ForAll("steps") List<Step> steps,
            @ForAll @IntRange(min = 1, max = 40) int maxMessages,
            @ForAll @IntRange(max = 900) int maxBytes) {
        Topic topic = topics(maxMessages, 3000, PLENTY).acquire("t");
        List<Message> published = new ArrayList<>();
        int position = 0;
        for (Step step : steps) {
            published.add(topic.publish("x".repeat(step.size()).getBytes(UTF_8)));
            now += step.pauseNanos();
            if (step.readLimit() == 0) {
                continue;
            }
            Slice slice = topic.log().read(topic.log().after(position), step.readLimit(), maxBytes);
            int floor = published.size() - retained(topic).size();
            assertThat(slice.gap())
                    .isEqualTo(
                            position < floor
                                    ? new Gap.Expired(
                                            floor - position,
                                            new Cursor(slice.cursor().epoch(), floor))
                                    : null);
            position = Math.max(position, floor);
            List<Message> expected = new ArrayList<>();
            for (int json = 0;
                    position < published.size() && expected.size() < step.readLimit() && json <= maxBytes; ) {
                json += published.get(position).json().length;
                expected.add(published.get(position++));
            }
            assertThat(slice.messages()).isEqualTo(expected);
            assertThat(slice.cursor().n()).isEqualTo(position);
        }
    }

    @Property(seed = "2", tries = 300)
    void aTopicKeepsTheLongestTailThatItsLimitsAllow(
            @ForAll("steps") List<Step> steps,
            @ForAll @IntRange(min = 1, max = 40) int maxMessages,
            @ForAll @IntRange(min = 1, max = 6000) int maxBytes) {
        Topic topic = topics(maxMessages, maxBytes, PLENTY).acquire("t");
        List<Message> model = new ArrayList<>();
        long n = 0;
        for (Step step : steps) {
            Message message = topic.publish(new byte[step.size() / 6]);
            assertThat(message.id()).matches("[a-z0-9]{8}-" + ++n);
            model.add(message);
            while (model.size() > 1 && (model.size() > maxMessages || bytes(model) > maxBytes)) {
                model.remove(0);
            }
            now += step.pauseNanos();
            model.removeIf(old -> now - old.arrivalNanos() >= AGE.toNanos());
            assertThat(retained(topic)).isEqualTo(model);
        }
    }

    @Property(seed = "3", tries = 300)
    void allTopicsTogetherLoseTheirOldestButNeverTheirNewest(
            @ForAll("steps") List<Step> steps, @ForAll @IntRange(min = 1, max = 6000) int totalBytes) {
        Topics topics = topics(1000, PLENTY, totalBytes);
        List<Topic> all = Stream.of("a", "b", "c").map(topics::acquire).toList();
        Map<Topic, Message> newest = new HashMap<>();
        List<Message> superseded = new ArrayList<>();
        for (Step step : steps) {
            now++;
            Topic topic = all.get(step.topic());
            Message previous =
                    newest.put(topic, topic.publish("x".repeat(step.size()).getBytes(UTF_8)));
            if (previous != null) {
                superseded.add(previous);
            }
            List<Message> kept =
                    all.stream().flatMap(each -> retained(each).stream()).toList();
            assertThat(kept).containsAll(newest.values());
            assertThat(topics.retainedBytes())
                    .isEqualTo(bytes(kept))
                    .isLessThanOrEqualTo(Math.max(totalBytes, bytes(List.copyOf(newest.values()))));
            superseded.sort(Comparator.comparingLong(message -> message.arrivalNanos() - now));
            assertThat(superseded.stream().map(kept::contains).toList())
                    .as("the dropped are the oldest")
                    .isSorted();
            superseded.retainAll(kept);
        }
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                        Arbitraries.integers().between(0, 0xff),
                        Arbitraries.integers().between(0, Character.MAX_CODE_POINT))
                .filter(point -> Character.getType(point) != Character.SURROGATE)
                .map(Character::toString)
                .list()
                .map(characters -> String.join("", characters));
    }

    @Property(seed = "4", tries = 300)
    void anyTextSurvivesAsOneLineOfJson(@ForAll("texts") String text) {
        Message message = topics(1, PLENTY, PLENTY).acquire("t").publish(text.getBytes(UTF_8));
        assertThat(JsonMapper.shared().readTree(message.json()))
                .isEqualTo(JsonMapper.shared()
                        .createObjectNode()
                        .put("id", message.id())
                        .put("data", text));
        assertThat(message.json()).doesNotContain('\n', '\r');
    }
}
