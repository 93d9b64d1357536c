package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.target.ThrowawayCertificate;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.server.config.Settings.EngineName;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** What a service and its test clients put between the protocol and TCP. */
record Wiring(boolean tls, boolean http2, String compression) {
    static final Wiring PLAIN = of("");

    /** That of the whole suite; the Maven profile {@code wirings} goes through them. */
    static final Wiring CHOSEN = of(System.getProperty("pushbench.wiring", ""));

    private static ThrowawayCertificate certificate;
    private static SSLContext context;

    /** Any of {@code tls}, {@code http2}, and {@code message} or {@code stream}, joined by plus signs. */
    static Wiring of(String words) {
        List<String> parts = words.isEmpty() ? List.of() : List.of(words.split("\\+", -1));
        assertThat(parts).isSubsetOf("tls", "http2", "message", "stream");
        String compression = parts.contains("stream") ? "stream" : parts.contains("message") ? "message" : "off";
        return new Wiring(parts.contains("tls"), parts.contains("http2"), compression);
    }

    boolean fits(EngineName engine) {
        return engine != EngineName.SERVLET || equals(PLAIN);
    }

    boolean compresses() {
        return !compression.equals("off");
    }

    Stream<String> arguments() {
        return Stream.concat(
                Stream.of("--server.http2.enabled=" + http2, "--pushbench.compression=" + compression),
                tls ? certificate().springArguments().stream() : Stream.empty());
    }

    HttpClient.Version version() {
        return http2 ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1;
    }

    HttpClient newClient() {
        HttpClient.Builder client = HttpClient.newBuilder().version(version());
        return (tls ? client.sslContext(trust()) : client).build();
    }

    static synchronized SSLContext trust() {
        if (context != null) {
            return context;
        }
        try {
            context = SSLContext.getInstance("TLS");
            context.init(null, Addresses.trust(certificate().certificate()).getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static synchronized ThrowawayCertificate certificate() {
        if (certificate == null) {
            certificate = new ThrowawayCertificate();
            Runtime.getRuntime().addShutdownHook(new Thread(certificate::close));
        }
        return certificate;
    }
}
