package dev.pushbench.lab.analysis;

import dev.pushbench.lab.plan.ScenarioRegistry;
import dev.pushbench.lab.plan.ScenarioTraits;

/** What the contenders are given to do, apart from the number of clients. */
public record Workload(String scenario, String variant) {

    /** The power of the clients that the work grows with: in a chat or a mesh, everyone both sends and hears everyone. */
    int growth() {
        return ScenarioRegistry.find(scenario).map(ScenarioTraits::growth).orElse(1);
    }

    /** Whether what matters is the cost over time, with the latency a side issue. */
    public boolean aboutCost() {
        return ScenarioRegistry.find(scenario)
                .filter(traits -> traits.carrier() == ScenarioTraits.Carrier.ECHO_ROUTE)
                .isPresent();
    }
}
