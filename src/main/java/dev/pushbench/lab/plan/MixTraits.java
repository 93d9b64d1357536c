package dev.pushbench.lab.plan;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A mix, for those who ask a run's scenario. It is not registered, since a plan asks for it by {@code mix}. */
final class MixTraits implements ScenarioTraits {
    @Override
    public String name() {
        return "mix";
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of();
    }

    @Override
    public Set<Setting> ownSettings() {
        return Setting.with(SettingTrait.PER_GROUP).collect(Collectors.toSet());
    }

    /** The audience is the mean over all messages. */
    @Override
    public Scale scale(RunSpec spec) {
        long publishers = 0;
        long heard = 0;
        long sockets = 0;
        double messages = 0;
        double deliveries = 0;
        for (GroupSpec group : spec.groups()) {
            Scale scale = group.spec().scale();
            publishers += scale.publishers();
            heard = Math.max(heard, scale.heard());
            sockets += scale.sockets();
            messages += (double) group.spec().messages();
            deliveries += (double) group.spec().messages() * (double) scale.audience();
        }
        return new Scale(publishers, messages == 0 ? 0 : (long) Math.ceil(deliveries / messages), heard, sockets);
    }

    @Override
    public Optional<String> describe(String clients) {
        return Optional.of("a mix of " + clients);
    }
}
