package dev.pushbench.server.contract;

import dev.pushbench.server.config.Settings.EngineName;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class of tests once for each engine, against one service with the class's settings. */
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("enginesThatFitTheWiring")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Contract {
    @Parameter
    EngineName engine;

    EmbeddedService service;
    String topic;

    private final String[] settings;

    Contract(String... settings) {
        this.settings = settings;
    }

    List<EngineName> engines() {
        return List.of(EngineName.values());
    }

    final List<EngineName> enginesThatFitTheWiring() {
        return engines().stream().filter(Wiring.CHOSEN::fits).toList();
    }

    String[] settings() {
        return settings;
    }

    Wiring wiring() {
        return Wiring.CHOSEN;
    }

    @BeforeParameterizedClassInvocation
    void startService() {
        service = EmbeddedService.start(engine, wiring(), settings());
    }

    @BeforeEach
    void chooseTopic() {
        topic = Service.freshTopic();
    }

    @AfterEach
    void everySubscriberHasLeft() {
        if (service.isShutDown()) {
            return;
        }
        for (Via via : List.of(Via.WS, Via.SSE, Via.LONG_POLL, Via.WEBRTC, Via.WEBTRANSPORT)) {
            if (service.has(via)) {
                service.awaitSubscribers(via, 0);
            }
        }
    }

    @AfterParameterizedClassInvocation
    void stopService() {
        service.close();
    }

    String path(String rest) {
        return "/topics/" + topic + "/" + rest;
    }

    /** The cursor at message {@code n} in the epoch of another cursor. */
    static String at(String cursor, long n) {
        return cursor.substring(0, cursor.indexOf('-') + 1) + n;
    }
}
