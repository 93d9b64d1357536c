package dev.pushbench.lab.plan;

public enum Transport {
    WS,
    SSE,
    LONG_POLL,
    POLL;

    public String label() {
        return Spelling.label(this);
    }
}
