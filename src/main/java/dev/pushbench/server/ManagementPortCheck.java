package dev.pushbench.server;

import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Refuses a port of its own for Actuator. Its connections would have no link, and on Tomcat no check of the token. */
@Component
final class ManagementPortCheck {
    private static final String NAME = "management.server.port";

    ManagementPortCheck(Environment environment) {
        if (ManagementPortType.get(environment) == ManagementPortType.DIFFERENT) {
            throw new InvalidConfigurationPropertyValueException(
                    NAME,
                    environment.getProperty(NAME),
                    "Actuator is served only on server.port; pushbench.meters-port gives the meters a port of their own");
        }
    }
}
