package dev.pushbench.lab.client.webtransport;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.targetfile.Protocol;
import java.util.Locale;
import java.util.Optional;
import org.apiguardian.api.API;
import tools.jackson.databind.json.JsonMapper;

/** WebTransport with a datagram for each message, which is sent once. */
@API(status = INTERNAL)
public final class DatagramTransport extends AbstractWebTransport {
    public DatagramTransport() {
        super(Way.DATAGRAMS);
    }

    @Override
    public String name() {
        return "webtransport-datagrams";
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("if messages are small, and a late one is of no more use than a lost one");
    }

    @Override
    public void check(RunSpec spec, Protocol protocol) {
        if (!protocol.offers(this)) {
            return;
        }
        int limit = protocol.route(this, SessionRoute.class).largestMessage();
        long escaped = spec.largestMessage() + escapes(spec);
        if (escaped > limit) {
            throw new LabException(String.format(
                    Locale.ROOT,
                    "%s: a datagram holds a message of at most %,d B, and this run's largest has %,d B%s; lower size, or choose webtransport-streams",
                    spec.title(),
                    limit,
                    escaped,
                    escaped > spec.largestMessage() ? " once it is escaped as JSON" : ""));
        }
    }

    /** The most bytes that an envelope of JSON adds inside the message. */
    private static long escapes(RunSpec spec) {
        return spec.template()
                .map(template -> template.before() + template.after())
                .map(text -> (long) JsonMapper.shared().writeValueAsString(text).length() - text.length() - 2)
                // Less than a quarter of the lab's own JSON is quotes.
                .orElse(spec.sendsJson() ? spec.largestMessage() / 4 : 0);
    }
}
