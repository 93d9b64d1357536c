package dev.pushbench.gatling;

import dev.pushbench.lab.measure.Schedule;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.core.exec.Executable;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** Publishes one message, or with a {@link #rate} many. */
public final class PublishBuilder implements Executable {
    private static final double LEAST_RATE = 1.0 / 3600;
    private static final double MOST_RATE = 1_000_000;
    private static final Duration LONGEST = Duration.ofHours(24);

    private final PushProtocol protocol;
    private final Function<Session, String> topic;

    PublishBuilder(PushProtocol protocol, Function<Session, String> topic) {
        this.protocol = protocol;
        this.topic = topic;
    }

    /** So many messages a second, from 1 an hour to a million a second. They fall due whatever the server does. */
    public Paced rate(double perSecond) {
        if (!(perSecond >= LEAST_RATE && perSecond <= MOST_RATE)) {
            throw new IllegalArgumentException("rate(" + perSecond + "): use from 1 an hour to 1,000,000 a second");
        }
        return new Paced(perSecond);
    }

    @Override
    public ChainBuilder toChainBuilder() {
        return protocol.publish(topic, Schedule::once, Duration.ZERO);
    }

    /** A rate that still lacks its time. */
    public final class Paced {
        private final double perSecond;

        private Paced(double perSecond) {
            this.perSecond = perSecond;
        }

        /** For so many seconds. */
        public ChainBuilder during(long seconds) {
            return during(Duration.ofSeconds(seconds));
        }

        /** For so long, and at most 24 hours. Users that start together do not send in step. */
        public ChainBuilder during(Duration time) {
            if (time.isNegative() || time.isZero() || time.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException("during(" + time + "): use a time above zero, and at most 24 hours");
            }
            return protocol.publish(
                    topic,
                    () -> Schedule.steady(perSecond, ThreadLocalRandom.current().nextDouble(0.999), time),
                    time);
        }
    }
}
