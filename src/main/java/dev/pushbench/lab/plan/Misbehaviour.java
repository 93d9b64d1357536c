package dev.pushbench.lab.plan;

/** What a bad client does during the load. */
public enum Misbehaviour {
    SLOW(Setting.SLOW_CLIENTS),
    STALLED(Setting.STALLED_CLIENTS),
    DROPPING(Setting.DROPPING_CLIENTS);

    final Setting share;

    Misbehaviour(Setting share) {
        this.share = share;
    }

    public String label() {
        return Spelling.label(this);
    }

    /** How many of the run's clients do it. Any share above zero is at least one. */
    public int clients(RunSpec spec) {
        double part = spec.settings().has(share) ? spec.settings().number(share) * spec.clients() : 0;
        return part == 0 ? 0 : (int) Math.max(1, Math.round(part));
    }
}
