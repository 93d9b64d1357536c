package dev.pushbench.lab.client.session;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Hears how an attempt to connect goes. */
@API(status = INTERNAL)
public interface AttemptListener {
    /** The server has taken the client on. */
    void established();

    void lost(String cause);

    /** Another attempt would end in the same way. */
    void lostForGood(String cause);
}
