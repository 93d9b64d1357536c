package dev.pushbench.server.config;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code pushbench.webtransport.*} settings.
 *
 * @param enabled Whether WebTransport is served, on UDP at server.address.
 * @param port UDP port, or 0 for any. By default it has the number of the HTTP port.
 * @param congestionControl How QUIC finds the rate at which to send.
 */
public record WebTransportSettings(
        @DefaultValue("false") boolean enabled,
        @Nullable Integer port,
        @DefaultValue("cubic") CongestionControl congestionControl) {

    public enum CongestionControl {
        CUBIC,
        RENO,
        BBR
    }

    public WebTransportSettings {
        Settings.require(
                port == null || (port >= 0 && port <= 65_535), "webtransport.port", "be from 0 to 65535, not " + port);
    }
}
