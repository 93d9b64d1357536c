package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;

/** How a transport that sends in a way of its own reads its section under {@code publish} and {@code echo}. */
@API(status = INTERNAL)
public interface OutletSyntax {
    /** Those of a socket's outlet that it takes, beginning with {@code url}, and its own. */
    List<String> outletKeys();

    /** The session has been read from the usual keys, and the route is what the transport read from its own section. */
    Protocol.OwnOutlet readOutlet(TargetSection section, Protocol.SocketOutlet session, Record route, boolean echo);
}
