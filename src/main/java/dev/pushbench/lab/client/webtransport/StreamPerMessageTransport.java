package dev.pushbench.lab.client.webtransport;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import org.apiguardian.api.API;

/** WebTransport with a stream for each message, so that a lost packet holds up no other message. */
@API(status = INTERNAL)
public final class StreamPerMessageTransport extends AbstractWebTransport {
    public StreamPerMessageTransport() {
        super(Way.STREAMS);
    }

    @Override
    public String name() {
        return "webtransport-streams";
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("if your clients' networks lose packets, and messages may overtake each other");
    }
}
