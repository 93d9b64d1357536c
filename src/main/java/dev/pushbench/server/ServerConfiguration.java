package dev.pushbench.server;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.cluster.RedisStore;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.cursor.CursorEngine;
import dev.pushbench.server.engine.reactor.ReactorEngine;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.store.BudgetedStore;
import dev.pushbench.server.store.MemoryStore;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.Retention;
import dev.pushbench.server.topic.Topics;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.Loans;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.actuate.info.InfoContributor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.util.unit.DataSize;
import reactor.netty.resources.LoopResources;

/** Builds the parts that know nothing of Spring from the settings. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(Settings.class)
class ServerConfiguration {
    @Bean
    Topics topics(Settings settings) {
        Settings.History history = settings.retention();
        long heap = Runtime.getRuntime().maxMemory();
        long total = history.totalSize() != null ? history.totalSize().toBytes() : heap / 4;
        long ceiling = Math.max(total, heap / 2);
        Retention retention =
                new Retention(history.messages(), history.size().toBytes(), history.age(), total, ceiling);
        return new Topics(settings.maxTopics(), settings.topicExpiry(), retention, System::nanoTime);
    }

    @Bean
    MemoryBudget memoryBudget(Settings settings) {
        DataSize size = settings.memoryBudget();
        return MemoryBudget.of(size != null ? size.toBytes() : MemoryBudget.defaultBytes());
    }

    @Bean
    Batches batches(MemoryBudget budget) {
        return new Batches(budget.outbound());
    }

    @Bean
    Loans loans(MemoryBudget budget) {
        return new Loans(budget.outbound());
    }

    @Bean
    Store store(
            Settings settings,
            Topics topics,
            MemoryBudget budget,
            MeterRegistry meters,
            HealthContributorRegistry health) {
        return new BudgetedStore(
                openStore(settings, topics, meters, health), budget.inbound(), settings.maxMessageBytes());
    }

    private static Store openStore(
            Settings settings, Topics topics, MeterRegistry meters, HealthContributorRegistry health) {
        if (settings.redis().url() == null) {
            return new MemoryStore(settings.idempotency(), System::nanoTime);
        }
        RedisStore redis = new RedisStore(settings, topics, meters);
        health.registerContributor(
                "redis", (HealthIndicator) () -> (redis.isUp() ? Health.up() : Health.down()).build());
        return redis;
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    Engine engine(Settings settings, Meters meters, Batches batches) {
        return settings.engine() == Settings.EngineName.CURSOR
                ? new CursorEngine(meters, batches)
                : new ReactorEngine(meters, batches);
    }

    /** Reactor Netty's own loops number at least four, which on fewer cores only take turns and shrink the batches. */
    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    ReactorResourceFactory eventLoops(Settings settings) {
        int loops = Objects.requireNonNullElse(
                settings.eventLoops(), Runtime.getRuntime().availableProcessors());
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setLoopResourcesSupplier(() -> LoopResources.create("pushbench", loops, true));
        resources.setShutdownQuietPeriod(Duration.ZERO);
        resources.setShutdownTimeout(Duration.ofSeconds(1));
        return resources;
    }

    @Bean
    InfoContributor engineInfo(Settings settings) {
        return info -> info.withDetail(
                "pushbench", Map.of("engine", settings.engine().name().toLowerCase(Locale.ROOT)));
    }
}
