package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.SourceAddresses;
import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.rtc.Reliability;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How clients behave, whichever server they meet.
 *
 * @param patience how long a server may take to accept a connection and go through its opening steps
 * @param pollLimit the most messages that a poll asks for; null leaves it to the server
 * @param sources the local addresses that clients take in turn; empty leaves it to the system
 */
@API(status = INTERNAL)
public record ClientOptions(
        boolean browserHeaders,
        boolean reconnect,
        boolean retryPublishes,
        Wiring wiring,
        Duration firstDelay,
        Duration patience,
        Reliability channel,
        @Nullable Integer pollLimit,
        List<InetAddress> sources) {
    /** Under the 30 s after which a run gives up on a client, so that the cause names the step. */
    private static final Duration PATIENCE = Duration.ofSeconds(29);

    private static final int MOST_DOUBLINGS = 3;

    public static ClientOptions of(Settings settings) {
        return new ClientOptions(
                settings.text(Setting.HEADERS).equals("browser"),
                settings.flag(Setting.RECONNECT),
                settings.flag(Setting.RETRY_PUBLISHES),
                Wiring.of(settings),
                settings.time(Setting.RECONNECT_DELAY),
                PATIENCE,
                settings.channel(),
                settings.has(Setting.POLL_LIMIT) ? settings.count(Setting.POLL_LIMIT) : null,
                SourceAddresses.ofThisMachine(settings));
    }

    /** For a client that reports its first trouble and stops. */
    public static ClientOptions once(Duration patience) {
        return new ClientOptions(
                false,
                false,
                false,
                Wiring.AS_ADDRESSED,
                Duration.ZERO,
                patience,
                Reliability.RELIABLE,
                null,
                List.of());
    }

    /** For a client that gets over what a browser would, and whose caller stops at the first break. */
    public static ClientOptions resuming(Duration patience, Duration firstDelay) {
        return new ClientOptions(
                false, true, false, Wiring.AS_ADDRESSED, firstDelay, patience, Reliability.RELIABLE, null, List.of());
    }

    /** Null leaves it to the system. */
    public @Nullable InetAddress sourceOf(int client) {
        // A worker may have every nth client, who must not all get the same address.
        return sources.isEmpty() ? null : sources.get(new SplittableRandom(client).nextInt(sources.size()));
    }

    /** The wait after so many failed attempts. It is random, so that clients that broke together return apart. */
    public long delayNanos(int failures) {
        long most = firstDelay.toNanos() << Math.min(failures, MOST_DOUBLINGS);
        return ThreadLocalRandom.current().nextLong(most / 2, most + 1);
    }
}
