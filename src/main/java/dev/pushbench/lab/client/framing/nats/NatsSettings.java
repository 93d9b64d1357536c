package dev.pushbench.lab.client.framing.nats;

import dev.pushbench.lab.client.framing.TextRule;
import dev.pushbench.lab.targetfile.Template;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a target file says under {@code nats}. */
record NatsSettings(
        Template subject,
        @Nullable Template user,
        @Nullable Template password,
        @Nullable Template token,
        @Nullable Template jwt,
        Duration pingInterval) {

    /** White space would end the subject, and let a client's value write commands of its own. */
    static final TextRule FILTER = subject -> subject.chars().anyMatch(character -> character <= ' ')
                    || List.of(subject.split("\\.", -1)).contains("")
            ? Optional.of("a subject is words with one dot between them, and no spaces")
            : Optional.empty();

    static final TextRule SUBJECT =
            subject -> Stream.of(subject.split("\\.", -1)).anyMatch(word -> word.equals("*") || word.equals(">"))
                    ? Optional.of("a subject to publish to cannot hold * or >")
                    : FILTER.problemWith(subject);

    record Publish(Template subject, boolean acknowledged) {}
}
