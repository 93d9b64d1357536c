package dev.pushbench.server.servlet.connector;

import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/** The connector's settings that Spring Boot has no property for. The others are in application.yaml. */
@Component
final class TomcatTuning implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    /** Left alone, Linux queues megabytes for a slow client, which then looks stalled while a third of them drains. */
    private static final int SEND_BUFFER_BYTES = 128 * 1024;

    private final ConnectionMonitor monitor;

    TomcatTuning(ConnectionMonitor monitor, ServerProperties server) {
        this.monitor = monitor;
        refuse(Ssl.isEnabled(server.getSsl()), "server.ssl.enabled");
        refuse(server.getHttp2().isEnabled(), "server.http2.enabled");
    }

    private static void refuse(boolean set, String name) {
        if (set) {
            throw new InvalidConfigurationPropertyValueException(
                    name, true, "The servlet engine speaks only plain HTTP/1.1; choose another pushbench.engine");
        }
    }

    @Override
    public void customize(TomcatServletWebServerFactory tomcat) {
        tomcat.setProtocol(LinkedProtocol.class.getName());
        tomcat.addConnectorCustomizers(connector -> {
            ((LinkedProtocol) connector.getProtocolHandler()).reportTo(monitor);
            connector.setProperty("socket.txBufSize", Integer.toString(SEND_BUFFER_BYTES));
            // A topic name with %2F is then refused as any other bad one is.
            connector.setEncodedSolidusHandling("passthrough");
        });
    }
}
