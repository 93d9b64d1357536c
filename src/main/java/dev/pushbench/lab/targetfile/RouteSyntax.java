package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.TransportTraits;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;

/** How a transport reads its section of a target file, which stands under its name. */
@API(status = INTERNAL)
public interface RouteSyntax extends TransportTraits {
    /** A single value stands for the first. */
    List<String> routeKeys();

    /** {@link Protocol#route} gives it back to the transport's clients. */
    Record readRoute(TargetSection section);

    /** Present if it sends in a way of its own, which stands under its name in {@code publish} and {@code echo}. */
    default Optional<OutletSyntax> outletSyntax() {
        return Optional.empty();
    }

    /** Throws if the server, as the file describes it, could not take the run on this transport. */
    default void check(RunSpec spec, Protocol protocol) {}
}
