package dev.pushbench.server.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.config.Settings;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.config.MeterFilterReply;
import org.springframework.stereotype.Component;

/** Leaves out the meters of what the engine does not have, since a zero would pass for a measurement. */
@Component
final class AbsentMeters implements MeterFilter {
    private final boolean servlet;
    private final boolean webTransport;

    AbsentMeters(Settings settings) {
        servlet = settings.engine() == Settings.EngineName.SERVLET;
        webTransport = settings.webtransport().enabled() && !servlet;
    }

    @Override
    public MeterFilterReply accept(Meter.Id id) {
        String transport = requireNonNullElse(id.getTag("transport"), "");
        boolean absent = servlet
                ? id.getName().equals("pushbench.eventloop.lag") || transport.equals("webrtc")
                : transport.equals("stomp") || transport.equals("sockjs");
        return absent || (transport.equals("webtransport") && !webTransport)
                ? MeterFilterReply.DENY
                : MeterFilterReply.NEUTRAL;
    }
}
