package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** An HTTP/2 server has said that it did nothing with a request, which is therefore safe to send again. */
@API(status = INTERNAL)
public final class UnprocessedException extends RuntimeException {
    /** How often one request is sent again, so that a server that refuses everything is not hammered. */
    public static final int MOST_RESENDS = 3;

    private static final long serialVersionUID = 1;

    UnprocessedException(String frame) {
        super("the server left the request unprocessed (HTTP/2's " + frame + ")", null, false, false);
    }
}
