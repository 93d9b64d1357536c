package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.RunResult;

/** What a planned search, its steps and its capacity have in common, and no other search of the plan has. */
record SearchKey(String scenario, String variant, Contender contender, int repeat) {
    SearchKey {
        // A running server names its engine only once it is asked, so the plan cannot know it.
        if (contender.target().equals(TargetNames.EXTERNAL)) {
            contender = new Contender(contender.target(), null, contender.transport());
        }
    }

    static SearchKey of(RunSpec first) {
        Contender contender = new Contender(
                first.target(), first.settings().find(Setting.ENGINES).orElse(null), first.transportName());
        return new SearchKey(first.scenarioName(), first.variant(), contender, first.repeat());
    }

    static SearchKey of(RunResult step) {
        return new SearchKey(step.scenario(), step.variant(), step.contender(), step.repeat());
    }

    static SearchKey of(Capacity search) {
        return new SearchKey(search.scenario(), search.variant(), search.contender(), search.repeat());
    }
}
