package dev.pushbench.lab.client.login;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.BeforeStep;
import dev.pushbench.lab.targetfile.Target;
import java.util.List;
import org.apiguardian.api.API;

/** What the logins of all the clients of one shard have in common. */
@API(status = INTERNAL)
public final class SiteLogins {
    final List<BeforeStep> steps;
    final ValueReader reader;
    final SharedSteps shared;

    private final StepLog log;

    public SiteLogins(Target target) {
        this(target.before(), new ValueReader(target.secrets()), new SharedSteps());
    }

    private SiteLogins(List<BeforeStep> steps, ValueReader reader, SharedSteps shared) {
        this.steps = steps;
        this.reader = reader;
        this.shared = shared;
        this.log = new StepLog(steps);
    }

    /** It has the same shared steps, and a log of its own. */
    public SiteLogins forAnotherShard() {
        return new SiteLogins(steps, reader, shared);
    }

    public StepLog log() {
        return log;
    }
}
