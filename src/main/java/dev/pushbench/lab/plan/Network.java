package dev.pushbench.lab.plan;

import dev.pushbench.lab.result.Distance;
import java.util.Locale;

/** Typical paths between a client and a server. */
public enum Network {
    LOOPBACK(Distance.NONE),
    LAN(new Distance(1, 0.2, 1e9)),
    BROADBAND(new Distance(30, 5, 50e6)),
    MOBILE(new Distance(100, 30, 5e6)),
    LOSSY_MOBILE(new Distance(100, 30, 5e6, 0.02, null));

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final Distance distance;

    Network(Distance distance) {
        this.distance = distance;
    }

    /** The preset that the settings name, with those of its figures replaced that they give. */
    public static Distance distance(Settings settings) {
        Distance preset = settings.find(Setting.NETWORK)
                .map(name -> valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .orElse(LOOPBACK)
                .distance;
        double roundTrip =
                settings.has(Setting.ROUND_TRIP) ? settings.number(Setting.ROUND_TRIP) : preset.roundTripMs();
        return new Distance(
                roundTrip,
                settings.has(Setting.JITTER) ? settings.number(Setting.JITTER) : Math.min(roundTrip, preset.jitterMs()),
                settings.has(Setting.BANDWIDTH)
                        ? Double.valueOf(settings.number(Setting.BANDWIDTH))
                        : preset.bitsPerSecond(),
                settings.has(Setting.PACKET_LOSS)
                        ? Double.valueOf(settings.number(Setting.PACKET_LOSS))
                        : preset.packetLoss(),
                settings.has(Setting.LOSS_BURST) ? settings.count(Setting.LOSS_BURST) : null);
    }
}
