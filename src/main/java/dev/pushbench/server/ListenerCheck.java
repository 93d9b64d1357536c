package dev.pushbench.server;

import dev.pushbench.server.config.Settings;
import java.net.InetAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/** Looks over Spring Boot's {@code server.*} settings before the port opens. */
@Component
final class ListenerCheck {
    private static final Logger log = LoggerFactory.getLogger(ListenerCheck.class);

    ListenerCheck(ServerProperties server, Settings settings) {
        InetAddress address = server.getAddress();
        if (settings.token() == null && (address == null || !address.isLoopbackAddress())) {
            log.warn(
                    "Listening on {} without a token: anyone who can reach it can read and publish. Set pushbench.token.",
                    address == null ? "all addresses" : address.getHostAddress());
        }
    }
}
