package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.pushbench.server.PushbenchServer;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.config.Settings.EngineName;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole service inside the test's JVM. Closing it fails if it leaked a buffer or logged a warning. */
final class EmbeddedService extends Service implements AutoCloseable {
    private final ConfigurableApplicationContext context;
    private final LeakCheck leaks;
    private final List<String> complaints = new CopyOnWriteArrayList<>();
    private final Logger rootLogger = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
                complaints.add(event.toString());
            }
        }
    };

    private EmbeddedService(ConfigurableApplicationContext context, Wiring wiring, LeakCheck leaks) {
        super(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class), wiring);
        this.context = context;
        this.leaks = leaks;
        appender.start();
        rootLogger.addAppender(appender);
    }

    /** Settings are given without their {@code pushbench.} prefix. Several loops make publishes cross threads. */
    static EmbeddedService start(EngineName engine, String... settings) {
        return start(engine, Wiring.CHOSEN, settings);
    }

    static EmbeddedService start(EngineName engine, Wiring wiring, String... settings) {
        LeakCheck leaks = new LeakCheck();
        Stream<String> fixed = Stream.of(
                "--server.port=0",
                "--logging.level.org.springframework=warn",
                "--spring.main.log-startup-info=false",
                "--spring.netty.leak-detection=paranoid",
                "--pushbench.event-loops=3",
                "--pushbench.engine=" + engine);
        String[] arguments = Stream.concat(
                        Stream.concat(fixed, wiring.arguments()),
                        Stream.of(settings).map(s -> "--pushbench." + s))
                .toArray(String[]::new);
        return new EmbeddedService(
                new SpringApplicationBuilder(PushbenchServer.class)
                        .properties("pushbench.warm-up=false", "pushbench.webtransport.enabled=true")
                        .run(arguments),
                wiring,
                leaks);
    }

    /** Takes the warnings that contain this text off the list, and fails if there is none. */
    void expectWarning(String text) {
        assertThat(complaints.removeIf(complaint -> complaint.contains(text)))
                .as("a warning: %s", text)
                .isTrue();
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    boolean isShutDown() {
        return !context.isActive();
    }

    @Override
    boolean has(Via via) {
        Settings settings = context.getBean(Settings.class);
        boolean netty = settings.engine() != EngineName.SERVLET;
        return via.isWebTransport() ? netty && settings.webtransport().enabled() : netty || via != Via.WEBRTC;
    }

    void shutDown() {
        context.close();
    }

    @Override
    public void close() {
        shutDown();
        rootLogger.detachAppender(appender);
        leaks.close();
        assertThat(complaints).as("warnings and errors in the service's log").isEmpty();
    }
}
