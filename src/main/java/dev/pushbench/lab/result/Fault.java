package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Locale;
import org.apiguardian.api.API;

/** What an audit can find wrong with a delivery. */
@API(status = INTERNAL)
public enum Fault {
    LOST,
    DUPLICATED,
    REORDERED,
    CORRUPTED,
    MISROUTED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public long count(Delivery delivery) {
        return switch (this) {
            case LOST -> delivery.lost();
            case DUPLICATED -> delivery.duplicated();
            case REORDERED -> delivery.reordered();
            case CORRUPTED -> delivery.corrupted();
            case MISROUTED -> delivery.misrouted();
        };
    }
}
