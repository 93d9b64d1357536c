package dev.pushbench.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.Payloads;
import java.io.ByteArrayOutputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/** The lab's audit of one arrival. */
public class LedgerBenchmark extends Microbenchmark {
    private static final int ARRIVALS = 1024;

    private final Payloads payloads = new Payloads(1, MESSAGE_BYTES, 0, MESSAGE_BYTES);
    private byte[] stream;

    @Setup
    public void write() {
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        for (int sequence = 0; sequence < ARRIVALS; sequence++) {
            messages.writeBytes(("{\"id\":\"k3f9a1b2-" + sequence + "\",\"data\":\"").getBytes(US_ASCII));
            messages.writeBytes(payloads.make(0, sequence));
            messages.writeBytes("\"}".getBytes(US_ASCII));
        }
        stream = messages.toByteArray();
    }

    @Benchmark
    @OperationsPerInvocation(ARRIVALS)
    public Ledger findCheckAndEnter() {
        Ledger ledger = new Ledger(1);
        payloads.scan(stream, 0, stream.length, ledger::arrive);
        return ledger;
    }

    @Benchmark
    @OperationsPerInvocation(ARRIVALS)
    public Ledger enterSwappedPairs() {
        Ledger ledger = new Ledger(1);
        for (int sequence = 0; sequence < ARRIVALS; sequence++) {
            ledger.arrive(0, sequence ^ 1, true);
        }
        return ledger;
    }
}
