package dev.pushbench.server.transport;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.connection.Connections;
import dev.pushbench.server.engine.CatchUp;
import dev.pushbench.server.engine.cursor.CursorEngine;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.AccessPolicy;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.store.MemoryStore;
import dev.pushbench.server.topic.Retention;
import dev.pushbench.server.topic.Topics;
import dev.pushbench.server.wire.Batches;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/**
 * Loads and compiles the code of the {@link Shortcut} before the port opens, because after a restart all clients
 * reconnect at once. It connects to a throwaway copy of the routes, so that no real topic or meter shows it.
 */
@Component
final class WarmUp implements SmartInitializingSingleton {
    /** Of four connections each. The JVM compiles a method after about 200 calls. */
    private static final int ROUNDS = 120;

    private static final Duration TIME_LIMIT = Duration.ofSeconds(3);
    private static final int HISTORY_BYTES = 64 * 1024;

    private static final List<Class<?>> SHARED =
            List.of(Settings.class, Environment.class, AccessPolicy.class, MessageRules.class);

    /** All that would touch a topic, a meter or the memory budget. */
    private static final List<Class<?>> COPIED = List.of(
            Meters.class,
            Admission.class,
            Connections.class,
            CatchUp.class,
            WebSocketUpgrade.class,
            WebSocketRoute.class,
            SseRoute.class,
            PollRoutes.class,
            EchoRoutes.class,
            Shortcuts.class);

    private static final Logger log = LoggerFactory.getLogger(WarmUp.class);

    private final Settings settings;
    private final boolean wanted;
    private final BeanFactory service;

    WarmUp(Settings settings, Shortcuts shortcuts, BeanFactory service) {
        this.settings = settings;
        this.wanted = settings.warmUp() && shortcuts.takesAll();
        this.service = service;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (!wanted) {
            return;
        }
        LoopResources loop = LoopResources.create("pushbench-warm-up", 1, true);
        try {
            run(loop);
        } catch (IOException | RuntimeException failed) {
            // Small limits, such as on the size of a message, can refuse its requests.
            log.info("The warm-up ended early: {}", failed.toString());
        } finally {
            loop.disposeLater(Duration.ZERO, TIME_LIMIT).subscribe();
        }
    }

    private void run(LoopResources loop) throws IOException {
        BeanFactory copy = copyOfRoutes();
        HttpServer plain = HttpServer.create()
                .runOn(loop)
                .bindAddress(() -> new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .handle((request, response) -> response.sendNotFound());
        DisposableServer server = copy.getBean(Shortcuts.class)
                .apply(copy.getBean(Connections.class).apply(plain))
                .bindNow();
        try {
            WarmUpClient client = new WarmUpClient(server.address(), settings.token(), TIME_LIMIT);
            long start = System.nanoTime();
            int rounds = 0;
            for (; rounds < ROUNDS && System.nanoTime() - start < TIME_LIMIT.toNanos(); rounds++) {
                client.useEachTransport();
            }
            log.info("Warmed up with {} rounds in {} ms", rounds, (System.nanoTime() - start) / 1_000_000);
        } finally {
            server.disposeNow();
        }
    }

    /** The service's other beans are out of its sight, so a missing copy is an error and never the real thing. */
    private BeanFactory copyOfRoutes() {
        DefaultListableBeanFactory copy = new DefaultListableBeanFactory();
        SHARED.forEach(type -> copy.registerSingleton(type.getName(), service.getBean(type)));
        COPIED.forEach(type -> copy.registerBeanDefinition(type.getName(), autowired(type)));
        Retention history = new Retention(ROUNDS, HISTORY_BYTES, TIME_LIMIT, HISTORY_BYTES, HISTORY_BYTES);
        MemoryBudget budget = MemoryBudget.of(MemoryBudget.defaultBytes());
        Batches batches = new Batches(budget.outbound());
        copy.registerSingleton("registry", new SimpleMeterRegistry());
        copy.registerSingleton("topics", new Topics(1, TIME_LIMIT, history, System::nanoTime));
        copy.registerSingleton("store", new MemoryStore(settings.idempotency(), System::nanoTime));
        copy.registerSingleton("budget", budget);
        copy.registerSingleton("batches", batches);
        copy.registerSingleton("engine", new CursorEngine(copy.getBean(Meters.class), batches));
        return copy;
    }

    private static RootBeanDefinition autowired(Class<?> type) {
        RootBeanDefinition definition = new RootBeanDefinition(type);
        definition.setAutowireMode(RootBeanDefinition.AUTOWIRE_CONSTRUCTOR);
        return definition;
    }
}
