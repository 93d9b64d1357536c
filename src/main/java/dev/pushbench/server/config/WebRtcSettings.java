package dev.pushbench.server.config;

import static dev.pushbench.server.config.Settings.require;
import static dev.pushbench.server.config.Settings.requirePositive;
import static dev.pushbench.server.config.Settings.requireSensible;

import dev.pushbench.rtc.Ice;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code pushbench.webrtc.*} settings.
 *
 * @param enabled Whether offers are taken. Each session opens UDP ports on every interface but loopback.
 * @param maxPeers Most sessions at once, connected or not.
 * @param connectTimeout How long a client has from its offer until its data channel is open.
 * @param ports UDP ports to use, such as 50000-50999. By default any.
 * @param iceServers STUN and TURN URLs. By default there are none.
 * @param turnUser User name for the TURN servers.
 * @param turnPassword Password for the TURN servers.
 */
public record WebRtcSettings(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("5000") int maxPeers,
        @DefaultValue("20s") Duration connectTimeout,
        @DefaultValue("") String ports,
        @DefaultValue List<String> iceServers,
        @DefaultValue("") String turnUser,
        @DefaultValue("") String turnPassword) {

    private static final Pattern PORTS = Pattern.compile("([0-9]{1,5})-([0-9]{1,5})");
    private static final Pattern SERVER = Pattern.compile(
            "(stun:H|turns?:H(\\?transport=(udp|tcp))?)".replace("H", "([\\w.-]+|\\[[\\p{XDigit}:.]+])(:[0-9]{1,5})?"));

    public WebRtcSettings {
        requirePositive("webrtc.max-peers", maxPeers);
        requireSensible("webrtc.connect-timeout", connectTimeout);
        require(
                ports.isEmpty()
                        || (port(ports, 1) >= 1024 && port(ports, 1) <= port(ports, 2) && port(ports, 2) < 65_536),
                "webrtc.ports",
                "be a range within 1024-65535, such as 50000-50999, not '" + ports + "'");
        for (String server : iceServers) {
            require(
                    SERVER.matcher(server).matches(),
                    "webrtc.ice-servers",
                    "list URLs such as stun:example.com:3478 or turn:example.com?transport=tcp, with no user in them");
            require(
                    server.startsWith("stun:") || (!turnUser.isEmpty() && !turnPassword.isEmpty()),
                    "webrtc.turn-user",
                    "be set, and turn-password too, when pushbench.webrtc.ice-servers lists a TURN server");
        }
    }

    public Ice ice() {
        return new Ice(iceServers, turnUser, turnPassword, port(ports, 1), port(ports, 2));
    }

    private static int port(String range, int end) {
        Matcher ends = PORTS.matcher(range);
        return ends.matches() ? Integer.parseInt(ends.group(end)) : 0;
    }
}
