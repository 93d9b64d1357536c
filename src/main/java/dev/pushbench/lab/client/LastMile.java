package dev.pushbench.lab.client;

import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.result.Distance;

/** @deprecated use {@link NetworkLink} */
@Deprecated
public final class LastMile extends NetworkLink {
    public LastMile(Distance distance, boolean readsBadly) {
        super(distance, readsBadly);
    }

    public void relent() {
        restore();
    }
}
