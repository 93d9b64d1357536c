package dev.pushbench.lab.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run's connections agreed with the server, and what it took to open them. None of this cost is in the figures
 * of the load, unless clients connect during it.
 *
 * @param negotiated such as {@code HTTP/2}, or a version of TLS and its cipher; empty for plain HTTP/1.1
 * @param tlsMs from the TCP connection to the end of a TLS handshake, none of which resumes a session
 * @param serverCpuMicros the server's CPU in the connect phase, for each TCP connection
 * @param bytes socket bytes of that phase in both directions, for each TCP connection
 */
public record Handshakes(
        List<String> negotiated,
        @Nullable Latency tlsMs,
        @Nullable Double serverCpuMicros,
        @Nullable Double bytes) {}
