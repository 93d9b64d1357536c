package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A client with channels to other peers, which the service only introduces. It sends each message on all of them. Peers
 * keep no history, so a channel that breaks stays broken.
 */
@API(status = INTERNAL)
public interface PeerClient extends Sender {
    /** Plans a channel to another peer of the same transport. Each inbox gets what the other one sends. */
    void meet(@Nullable Inbox own, PeerClient other, @Nullable Inbox others);

    /** Plans a channel to a gateway, which sends on it if there is an inbox, and else reads from it. */
    void join(String gateway, String group, @Nullable Inbox inbox);

    /** Each message is sent as so many lines, one copy in each. */
    void bundle(int copies);
}
