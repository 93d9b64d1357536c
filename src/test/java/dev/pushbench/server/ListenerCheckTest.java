package dev.pushbench.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.pushbench.server.config.Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;

class ListenerCheckTest {
    private static void check(Map<String, String> properties) {
        Binder binder = new Binder(new MapConfigurationPropertySource(properties));
        new ListenerCheck(
                binder.bindOrCreate("server", ServerProperties.class),
                binder.bindOrCreate("pushbench", Settings.class));
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1,'',0", "::1,'',0", "0.0.0.0,'',1", "0.0.0.0,s3cret,0"})
    void warnsOnlyOfAWideAddressWithoutAToken(String address, String token, int warnings) {
        Logger logger = (Logger) LoggerFactory.getLogger(ListenerCheck.class);
        ListAppender<ILoggingEvent> events = new ListAppender<>();
        events.start();
        logger.addAppender(events);
        check(Map.of("server.address", address, "pushbench.token", token));
        logger.detachAppender(events);
        assertThat(events.list).hasSize(warnings);
    }
}
