package dev.pushbench.lab.client.webtransport;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** WebTransport with all messages on one stream. */
@API(status = INTERNAL)
public final class OneStreamTransport extends AbstractWebTransport {
    public OneStreamTransport() {
        super(Way.STREAM);
    }

    @Override
    public String name() {
        return "webtransport";
    }
}
