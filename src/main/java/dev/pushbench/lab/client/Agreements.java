package dev.pushbench.lab.client;

import dev.pushbench.lab.client.http.HandshakeLog;
import java.util.List;
import org.HdrHistogram.Histogram;

/** @deprecated use {@link HandshakeLog} */
@Deprecated
public final class Agreements {
    private final HandshakeLog log;

    public Agreements() {
        this(new HandshakeLog());
    }

    Agreements(HandshakeLog log) {
        this.log = log;
    }

    public List<String> negotiated() {
        return log.negotiated();
    }

    public Histogram tlsMicros() {
        return log.tlsMicros();
    }
}
