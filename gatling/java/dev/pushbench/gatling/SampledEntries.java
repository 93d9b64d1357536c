package dev.pushbench.gatling;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Scenario;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.run.Observer;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Gives Gatling's report a random sample of a run's publishes and deliveries; all of them would swamp it. */
final class SampledEntries implements Observer {
    private static final int ENTRIES_OF_A_KIND = 2000;

    private final Step.Log log;
    private final String publishName;
    private final String deliveryName;
    private final long onePublishIn;
    private final long oneDeliveryIn;

    SampledEntries(RunSpec spec, String name, Step.Log log) {
        long publishers = spec.scenario() == Scenario.BROADCAST ? 1 : spec.subscribers();
        long audience = switch (spec.scenario()) {
            case BROADCAST, CHAT -> spec.clients();
            case ROOMS -> spec.settings().count(Setting.ROOM_SIZE);
            case IOT, ECHO, CONNECTIONS -> 1;
        };
        this.log = log;
        this.onePublishIn = Math.max(1, publishers * spec.messagesEach() / ENTRIES_OF_A_KIND);
        this.oneDeliveryIn = Math.max(1, publishers * spec.messagesEach() * audience / ENTRIES_OF_A_KIND);
        this.publishName = name + ": publish" + (onePublishIn > 1 ? " (sample)" : "");
        this.deliveryName = name + ": delivery" + (oneDeliveryIn > 1 ? " (sample)" : "");
    }

    @Override
    public void published(long nanosSinceDue, @Nullable String failure) {
        if (ThreadLocalRandom.current().nextDouble() * onePublishIn < 1) {
            log.add(publishName, nanosSinceDue, failure);
        }
    }

    @Override
    public void delivered(long nanosSinceDue) {
        if (ThreadLocalRandom.current().nextDouble() * oneDeliveryIn < 1) {
            log.add(deliveryName, nanosSinceDue, null);
        }
    }
}
