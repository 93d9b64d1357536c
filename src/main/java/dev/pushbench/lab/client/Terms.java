package dev.pushbench.lab.client;

import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.rtc.Reliability;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @deprecated use {@link ClientOptions} */
@Deprecated
public record Terms(
        boolean browserHeaders,
        boolean reconnect,
        boolean retryPublishes,
        Wiring wiring,
        Duration firstDelay,
        Duration patience,
        Reliability channel,
        @Nullable Integer pollLimit) {
    private Terms(ClientOptions o) {
        this(
                o.browserHeaders(),
                o.reconnect(),
                o.retryPublishes(),
                o.wiring(),
                o.firstDelay(),
                o.patience(),
                o.channel(),
                o.pollLimit());
    }

    public static Terms of(Settings settings) {
        return new Terms(ClientOptions.of(settings));
    }

    public static Terms once(Duration patience) {
        return new Terms(ClientOptions.once(patience));
    }

    ClientOptions options() {
        return new ClientOptions(
                browserHeaders, reconnect, retryPublishes, wiring, firstDelay, patience, channel, pollLimit, List.of());
    }
}
