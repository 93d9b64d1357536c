package dev.pushbench.rtc;

import dev.onvoid.webrtc.RTCConfiguration;
import dev.onvoid.webrtc.RTCIceServer;
import java.util.List;

/**
 * How a peer finds the addresses that it offers.
 *
 * @param servers STUN and TURN URLs; the user and password are for TURN
 * @param firstPort with {@code lastPort}, the UDP ports to use; both are 0 for any
 */
public record Ice(List<String> servers, String user, String password, int firstPort, int lastPort) {
    /** This machine's own addresses, with no help from any server. */
    public static final Ice LOCAL = new Ice(List.of(), "", "", 0, 0);

    RTCConfiguration configuration() {
        RTCConfiguration configuration = new RTCConfiguration();
        if (!servers.isEmpty()) {
            RTCIceServer server = new RTCIceServer();
            server.urls.addAll(servers);
            server.username = user;
            server.password = password;
            configuration.iceServers.add(server);
        }
        configuration.portAllocatorConfig.minPort = firstPort;
        configuration.portAllocatorConfig.maxPort = lastPort;
        configuration.portAllocatorConfig.setDisableTcp(true);
        return configuration;
    }

    @Override
    public String toString() {
        return "Ice" + servers;
    }
}
