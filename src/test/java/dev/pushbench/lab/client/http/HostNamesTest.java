package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.netty.DisposableServer;
import reactor.netty.tcp.TcpServer;

/** Names are given loopback addresses here, and are never looked up. */
class HostNamesTest extends ClientFixture {
    private static final String PASSWORD = "unimportant";

    private static KeyManagerFactory keyManagers;
    private static Path certificate;

    @BeforeAll
    static void makeCertificate(@TempDir Path keys) throws Exception {
        Path file = keys.resolve("store.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD));
        command.addAll(
                List.of("-genkeypair -keyalg EC -dname CN=any -ext san=dns:localhost,dns:*.push.test".split(" ", -1)));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        certificate = Files.write(
                keys.resolve("certificate"), store.getCertificate("mykey").getEncoded());
        keyManagers = KeyManagerFactory.getInstance("PKIX");
        keyManagers.init(store, PASSWORD.toCharArray());
    }

    private HostAddresses connect(String schemeAndHost, int port, String... addresses) {
        HostAddresses known = new HostAddresses(Stream.of(addresses)
                .map(NetUtil::createInetAddressFromIpAddressString)
                .toList());
        SslContext tls = schemeAndHost.startsWith("https") ? TlsHandshake.context(target, false) : null;
        URI url = URI.create(schemeAndHost + ":" + port);
        Endpoint endpoint = new Endpoint(url, known, tls, false, Map.of(), false);
        HttpRequester requester =
                new HttpRequester(context().connector(), context().requests());
        open(new Connection() {
            @Override
            public CompletableFuture<Void> open() {
                return requester.open(endpoint);
            }

            @Override
            public void close() {
                requester.close();
            }
        });
        return known;
    }

    @Test
    void eachAddressIsTriedAndTheOneThatWorkedComesFirstFromThenOn() throws IOException {
        target("");
        HostAddresses addresses = connect("http://push_server", server.getLocalPort(), "127.0.0.2", "127.0.0.1");

        expect("open");
        loops.catchUp();
        assertThat(addresses.inOrder())
                .extracting(InetAddress::getHostAddress)
                .containsExactly("127.0.0.1", "127.0.0.2");
    }

    @Test
    void aHostWithNoAddressThatWorksSaysWhy() throws IOException {
        target("");
        server.close();
        connect("http://a.test", server.getLocalPort(), "127.0.0.1", "127.0.0.1");
        assertThat(next()).contains("refused");

        connect("http://a.test", server.getLocalPort());
        expect("failed: the host a.test is unknown");
    }

    @Test
    void aNameMayHoldAnUnderscore() throws IOException {
        target("", "url: ws://Push_Server:8081/app");
        URI url = Addresses.base(target, Variables.NONE);

        assertThat(Addresses.origin(url)).isEqualTo("http://push_server:8081");
        assertThat(url.getRawPath()).isEqualTo("/app");
    }

    @Test
    void tlsNamesLocalhost() throws Exception {
        target("", "certificates: " + certificate);
        connect("https://localhost", server.getLocalPort(), "127.0.0.1");
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keyManagers.getKeyManagers(), null, null);
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(accept().socket, null, true);
        ExtendedSSLSession session = (ExtendedSSLSession) socket.getSession();

        expect("open");
        assertThat(session.getRequestedServerNames()).containsExactly(new SNIHostName("localhost"));
    }

    @ParameterizedTest
    @CsvSource({
        "node_1.push.test, true, open",
        "node_1.other.test, true, certificate is not for node_1.other.test",
        "a.node_1.push.test, true, certificate is not for a.node_1.push.test",
        "node_1.push.test, false, certificate is not trusted"
    })
    void aNameWithAnUnderscoreIsVerifiedLikeAnyOther(String host, boolean trusted, String outcome) throws IOException {
        target("", trusted ? "certificates: " + certificate : "version: any");
        // A server on the JDK's TLS refuses such a name, from browsers too.
        SslContext tls = SslContextBuilder.forServer(keyManagers)
                .sslProvider(SslProvider.OPENSSL)
                .build();
        DisposableServer boringSsl = TcpServer.create()
                .host("127.0.0.1")
                .secure(spec -> spec.sslContext(tls))
                .bindNow();
        try {
            connect("https://" + host, boringSsl.port(), "127.0.0.1");

            assertThat(next()).contains(outcome);
        } finally {
            boringSsl.disposeNow();
        }
    }
}
