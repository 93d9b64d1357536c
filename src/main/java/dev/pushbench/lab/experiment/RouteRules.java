package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.ScenarioTraits.Carrier;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.RouteSyntax;
import dev.pushbench.rtc.Reliability;
import java.util.List;

/** Refuses a run whose faults would lie in the routes that it has to take, and not in the server. */
final class RouteRules {
    private RouteRules() {}

    static void check(RunSpec run, Protocol protocol) {
        for (GroupSpec group : run.groups()) {
            List<RunSpec> each = group.spec().perTransport();
            each.forEach(one -> ((RouteSyntax) one.transportTraits()).check(one, protocol));
            Carrier carrier = group.spec().scenarioTraits().carrier();
            for (RunSpec receiver : each) {
                if (carrier == Carrier.ECHO_ROUTE) {
                    requireKept(receiver, "echo", protocol.echo(), receiver.transportTraits());
                } else if (carrier == Carrier.TOPICS) {
                    senders(group.spec())
                            .forEach(sender -> requireKept(receiver, "publish", protocol.publish(), sender));
                }
            }
        }
    }

    private static List<TransportTraits> senders(RunSpec group) {
        return group.scenarioTraits().copiesSent(group) == 0
                ? List.of(TransportRegistry.defaultSocket())
                : group.perTransport().stream().map(RunSpec::transportTraits).toList();
    }

    private static void requireKept(RunSpec receiver, String key, Protocol.Outlets outlets, TransportTraits sender) {
        Reliability sent = outlets.promise(sender);
        if (sent.compareTo(receiver.settings().promise()) > 0) {
            throw new LabException(receiver.title() + ": the target's '" + key + "' may "
                    + (sent == Reliability.UNRELIABLE ? "lose" : "reorder")
                    + " messages on their way to the server, which "
                    + receiver.transportName()
                    + " does not excuse; give it a way of sending that keeps them all in order");
        }
    }
}
