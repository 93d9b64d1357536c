package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;

/** What the connections of one run really negotiated, and how long TLS took them. Any thread may use it. */
@API(status = INTERNAL)
public final class HandshakeLog {
    private final Set<String> negotiated = new TreeSet<>();
    private final Histogram tlsMicros = new Histogram(3);

    public synchronized void note(String agreement) {
        negotiated.add(agreement);
    }

    synchronized void timeTls(long nanos) {
        tlsMicros.recordValue(nanos / 1000);
    }

    public synchronized List<String> negotiated() {
        return List.copyOf(negotiated);
    }

    public synchronized Histogram tlsMicros() {
        return tlsMicros.copy();
    }
}
