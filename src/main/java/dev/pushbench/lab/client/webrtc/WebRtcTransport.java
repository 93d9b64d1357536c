package dev.pushbench.lab.client.webrtc;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientTransport;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Mailbox;
import dev.pushbench.lab.client.PeerClient;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.rtc.NativeLibrary;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.RtcException;
import dev.pushbench.rtc.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A WebRTC data channel. Servers have no common way to signal one, so only pushbench's own protocol has it. */
@API(status = INTERNAL)
public final class WebRtcTransport implements ClientTransport {
    @Override
    public String name() {
        return "webrtc";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.PEER_TO_PEER, Capability.UNRELIABLE);
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("if clients must reach each other directly, or may skip late messages");
    }

    /** The library has only the one that SCTP's standard describes. */
    @Override
    public Optional<String> congestionControl(RunSpec spec) {
        return Optional.of("sctp");
    }

    @Override
    public int warmUpRate() {
        return 200;
    }

    @Override
    public int residueBytes() {
        return Stack.RESIDUE_BYTES;
    }

    @Override
    public void check(RunSpec spec) {
        if ((spec.largestMessage() + 1) * spec.scenarioTraits().copiesSent(spec) - 1 > Peer.LARGEST_MESSAGE) {
            throw new LabException(spec.title() + ": a client can send 256KB at once on a data channel; lower size");
        }
        if (spec.settings()
                .find(Setting.ENGINES)
                .filter(engine -> !engine.equals("cursor"))
                .isPresent()) {
            throw new LabException(spec.title() + ": the engine has no part in WebRTC; run it with engines=cursor");
        }
    }

    @Override
    public Optional<String> obstacle() {
        try {
            NativeLibrary.require();
            return Optional.empty();
        } catch (RtcException unavailable) {
            return Optional.ofNullable(unavailable.getMessage());
        }
    }

    @Override
    public List<String> routeKeys() {
        return List.of("url", "cursor");
    }

    /** The route takes an offer. */
    @Override
    public Protocol.Socket readRoute(TargetSection section) {
        return section.socket(List.of());
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        return channel(client, inbox, null);
    }

    @Override
    public Optional<Sender> twoWay(ClientContext client, Inbox inbox, Receipts receipts) {
        return Optional.of(channel(client, inbox, receipts));
    }

    @Override
    public Optional<Sender> publisher(ClientContext client, Receipts receipts) {
        return Optional.of(channel(client, null, receipts));
    }

    @Override
    public Optional<PeerClient> peer(
            ClientContext client, Function<Consumer<Mailbox.Signal>, Mailbox> mailboxes, @Nullable Receipts receipts) {
        return Optional.of(new WebRtcPeer(client, mailboxes, receipts));
    }

    private Sender channel(ClientContext client, @Nullable Inbox inbox, @Nullable Receipts receipts) {
        return new WebRtcClient(client, client.protocol().route(this, Protocol.Socket.class), inbox, receipts);
    }
}
