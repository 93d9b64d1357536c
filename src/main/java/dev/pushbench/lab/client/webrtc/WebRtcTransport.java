package dev.pushbench.lab.client.webrtc;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.rtc.NativeLibrary;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.RtcException;
import dev.pushbench.rtc.Stack;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** A WebRTC data channel. Servers have no common way to signal one, so only pushbench's own protocol has it. */
@API(status = INTERNAL)
public final class WebRtcTransport implements TransportTraits {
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
}
