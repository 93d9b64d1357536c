package dev.pushbench.lab.client.webtransport;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Target;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicSslEngine;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** The TLS of one site's QUIC connections: verified, and never resumed. Any thread may use it. */
final class Trust {
    private final Target target;

    /** By the hash that is pinned, where none stands for the target's authorities. */
    private final Map<String, QuicSslContext> contexts = new ConcurrentHashMap<>();

    /** Netty resumes a session with any server that it knows by host and port, even for another client. */
    private final AtomicInteger madeUpPort = new AtomicInteger();

    private final Map<SSLEngine, String> objections = Collections.synchronizedMap(new WeakHashMap<>());

    Trust(Target target) {
        this.target = target;
    }

    QuicSslEngine newEngine(String host, @Nullable String hash) {
        return contexts.computeIfAbsent(requireNonNullElse(hash, ""), this::context)
                .newEngine(ByteBufAllocator.DEFAULT, host, madeUpPort.incrementAndGet());
    }

    /** Why the server's certificate was refused in that engine's handshake, which Netty does not pass on. */
    Optional<String> objection(SSLEngine engine) {
        return Optional.ofNullable(objections.remove(engine));
    }

    private QuicSslContext context(String hash) {
        return QuicSslContextBuilder.forClient()
                .applicationProtocols(Http3.supportedApplicationProtocols())
                .sessionCacheSize(1)
                .endpointIdentificationAlgorithm("HTTPS")
                .trustManager(new Verifier(
                        hash.isEmpty() ? byAuthority() : (chain, type, engine) -> requireHash(chain[0], hash)))
                .build();
    }

    private Rule byAuthority() {
        TrustManagerFactory factory = Addresses.trust(target);
        X509ExtendedTrustManager authorities =
                (X509ExtendedTrustManager) (factory == null ? ofThisJvm() : factory).getTrustManagers()[0];
        return (chain, type, engine) -> {
            try {
                authorities.checkServerTrusted(chain, type, engine);
            } catch (CertificateException e) {
                String cause = LabException.describe(e);
                throw new CertificateException(
                        cause.matches("No (subject alternative|name matching).*")
                                ? "is for another host (" + cause + ")"
                                : "is not trusted (" + cause
                                        + "); name its authority in certificates, or its hash in certificate-hash",
                        e);
            }
        };
    }

    private static TrustManagerFactory ofThisJvm() {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            return factory;
        } catch (GeneralSecurityException e) {
            throw new LabException("cannot set up TLS: " + LabException.describe(e), e);
        }
    }

    /** As a browser's {@code serverCertificateHashes}, for which neither name nor authority counts. */
    private static void requireHash(X509Certificate certificate, String hash) throws CertificateException {
        try {
            String found = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded()));
            if (!found.equals(hash)) {
                throw new CertificateException("does not have the hash that the lab was given, but " + found);
            }
        } catch (NoSuchAlgorithmException e) {
            throw new CertificateException(e);
        }
    }

    private interface Rule {
        /** The exception's message completes "The server's certificate ...". */
        void check(X509Certificate[] chain, String authType, SSLEngine engine) throws CertificateException;
    }

    /** Netty calls only its first method. */
    private final class Verifier extends X509ExtendedTrustManager {
        private final Rule rule;

        Verifier(Rule rule) {
            this.rule = rule;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                throws CertificateException {
            try {
                rule.check(chain, authType, engine);
            } catch (CertificateException e) {
                objections.put(engine, "the server's certificate " + e.getMessage());
                throw e;
            }
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine) {
            throw new UnsupportedOperationException();
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
