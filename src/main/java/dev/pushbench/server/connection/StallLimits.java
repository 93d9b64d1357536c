package dev.pushbench.server.connection;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.MemoryBudget;
import org.apiguardian.api.API;

/** How long a connection may stand still in each direction, which is less while that direction's budget is overdrawn. */
@API(status = INTERNAL)
public record StallLimits(Liveness.Limits usual, Liveness.Limits input, Liveness.Limits output) {
    public static StallLimits of(Liveness.Limits usual, MemoryBudget budget) {
        return new StallLimits(
                usual,
                budget.inbound().isOverdrawn() ? usual.shortened() : usual,
                budget.outbound().isOverdrawn() ? usual.shortened() : usual);
    }

    public StallLimits shortened() {
        return new StallLimits(usual, usual.shortened(), usual.shortened());
    }

    boolean areShortened() {
        return !input.equals(usual) || !output.equals(usual);
    }
}
