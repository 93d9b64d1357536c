package dev.pushbench.server.webtransport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.target.ThrowawayCertificate;
import io.netty.buffer.ByteBufAllocator;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.web.server.Ssl;

class CertificatesTest {

    @ParameterizedTest
    @ValueSource(strings = {"2027-01-01T00:00:00Z", "2049-12-25T00:00:00Z"})
    void thereIsAlwaysOneThatABrowserWouldPinForAnotherDay(Instant start) throws GeneralSecurityException {
        AtomicReference<Instant> now = new AtomicReference<>(start);
        Certificates certificates = new Certificates(now::get);
        Set<String> hashes = new HashSet<>();
        for (int hours = 0; hours < 30 * 24; hours += 6) {
            now.set(start.plus(Duration.ofHours(hours)));
            X509Certificate certificate = certificates.current().certificate();
            hashes.add(certificates.current().sha256());

            Instant from = certificate.getNotBefore().toInstant();
            Instant until = certificate.getNotAfter().toInstant();
            assertThat(now.get()).isBetween(from.plus(Duration.ofHours(1)), until.minus(Duration.ofDays(1)));
            assertThat(Duration.between(from, until)).isLessThan(Duration.ofDays(14));
            assertThat(certificate.getSigAlgName()).isEqualTo("SHA256withECDSA");
            certificate.verify(certificate.getPublicKey());
        }
        assertThat(hashes).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void quicAsksForAClientsCertificateAsTheHttpPortDoes(Ssl.ClientAuth rule) {
        try (ThrowawayCertificate files = new ThrowawayCertificate()) {
            Ssl ssl = new Ssl();
            ssl.setCertificate(files.certificate().toUri().toString());
            ssl.setCertificatePrivateKey(files.key().toUri().toString());
            ssl.setTrustCertificate(ssl.getCertificate());
            ssl.setClientAuth(rule);

            SSLEngine engine = Certificates.of(ssl, new DefaultSslBundleRegistry())
                    .current()
                    .context()
                    .newEngine(ByteBufAllocator.DEFAULT);

            assertThat(engine.getNeedClientAuth()).isEqualTo(rule == Ssl.ClientAuth.NEED);
            assertThat(engine.getWantClientAuth()).isEqualTo(rule == Ssl.ClientAuth.WANT);
        }
    }
}
