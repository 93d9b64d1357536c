package dev.pushbench.server.webtransport;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.ssl.ClientAuth;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerSslBundle;

/** The certificate that QUIC presents: the HTTP port's if it has one, or else a self-signed one that is renewed in time. */
final class Certificates {

    /** Browsers accept a certificate by its hash only if it lives for two weeks at most. */
    private static final Duration LIFE = Duration.ofDays(13);

    private static final Duration RENEWED_AFTER = Duration.ofDays(12);
    private static final Duration CLOCK_SKEW = Duration.ofHours(12);

    record Identity(QuicSslContext context, X509Certificate certificate, String sha256, boolean selfSigned) {}

    private final InstantSource clock;
    private @Nullable Identity identity;
    private Instant renewal = Instant.MIN;

    Certificates(InstantSource clock) {
        this.clock = clock;
    }

    static Certificates of(@Nullable Ssl ssl, SslBundles bundles) {
        Certificates certificates = new Certificates(InstantSource.system());
        if (ssl != null && ssl.isEnabled()) {
            ClientAuth clientAuth =
                    Ssl.ClientAuth.map(ssl.getClientAuth(), ClientAuth.NONE, ClientAuth.OPTIONAL, ClientAuth.REQUIRE);
            certificates.use(WebServerSslBundle.get(ssl, bundles), clientAuth);
            if (ssl.getBundle() != null) {
                bundles.addBundleUpdateHandler(ssl.getBundle(), bundle -> certificates.use(bundle, clientAuth));
            }
        }
        certificates.current();
        return certificates;
    }

    synchronized Identity current() {
        Instant now = clock.instant();
        if (identity == null || now.isAfter(renewal)) {
            try {
                Instant from = now.minus(CLOCK_SKEW);
                SelfSigned made = SelfSigned.make(from, from.plus(LIFE));
                identity = identify(
                        QuicSslContextBuilder.forServer(made.key(), null, made.certificate()),
                        made.certificate(),
                        true);
                renewal = from.plus(RENEWED_AFTER);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Cannot make a certificate for WebTransport", e);
            }
        }
        return identity;
    }

    private synchronized void use(SslBundle bundle, ClientAuth clientAuth) {
        try {
            QuicSslContextBuilder builder = QuicSslContextBuilder.forServer(
                            bundle.getManagers().getKeyManagerFactory(), null)
                    .clientAuth(clientAuth);
            if (clientAuth != ClientAuth.NONE) {
                builder.trustManager(bundle.getManagers().getTrustManagerFactory());
            }
            identity = identify(builder, leafOf(bundle), false);
            renewal = Instant.MAX;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot use the certificate of server.ssl for WebTransport", e);
        }
    }

    private static X509Certificate leafOf(SslBundle bundle) throws GeneralSecurityException {
        KeyStore store = requireNonNull(bundle.getStores().getKeyStore(), "server.ssl has no key store");
        String chosen = bundle.getKey().getAlias();
        for (String alias : chosen != null ? List.of(chosen) : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias) && store.getCertificate(alias) instanceof X509Certificate leaf) {
                return leaf;
            }
        }
        throw new GeneralSecurityException("The key store has no private key");
    }

    private static Identity identify(QuicSslContextBuilder builder, X509Certificate leaf, boolean selfSigned)
            throws GeneralSecurityException {
        String sha256 =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(leaf.getEncoded()));
        return new Identity(builder.applicationProtocols("h3").build(), leaf, sha256, selfSigned);
    }
}
