package dev.pushbench.lab.client;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.HdrHistogram.Histogram;

/** What the connections of one run really negotiated, and how long TLS took them. Any thread may use it. */
public final class Agreements {
    private final Set<String> negotiated = new TreeSet<>();
    private final Histogram tlsMicros = new Histogram(3);

    synchronized void note(String agreement) {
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
