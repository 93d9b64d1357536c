package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Target;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.Promise;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.StandardConstants;
import org.jspecify.annotations.Nullable;

/** The TLS handshake of one connection: verified, timed, and never resumed. */
final class TlsHandshake extends ChannelInboundHandlerAdapter {
    /** The JDK resumes a session with any server that it knows by host and port, even for another client. */
    private static final int NO_PORT = -1;

    /** The type of a subject alternative name that is a host's. */
    private static final Integer DNS_NAME = 2;

    private final Endpoint to;
    private final HandshakeLog handshakes;
    private final SslHandler tls;
    private final Promise<Channel> ready;

    /** The host without a final dot, as certificates and SNI have it. */
    private final String name;

    TlsHandshake(Endpoint to, HandshakeLog handshakes, Duration patience, Promise<Channel> ready) {
        this.to = to;
        this.handshakes = handshakes;
        this.ready = ready;
        this.name = to.host.endsWith(".") ? to.host.substring(0, to.host.length() - 1) : to.host;
        this.tls = requireNonNull(to.tls).newHandler(ByteBufAllocator.DEFAULT, name, NO_PORT);
        tls.setHandshakeTimeoutMillis(patience.toMillis());
        if (!Endpoint.isAddress(name)) {
            // The JDK names only a host with a dot in it, and its SNIHostName refuses an underscore.
            SSLParameters parameters = tls.engine().getSSLParameters();
            parameters.setServerNames(
                    List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, name.getBytes(US_ASCII)) {}));
            if (isVerifiedHere()) {
                parameters.setEndpointIdentificationAlgorithm("");
            }
            tls.engine().setSSLParameters(parameters);
        }
    }

    /** The JDK matches no certificate to a name with an underscore. It still verifies the chain. */
    private boolean isVerifiedHere() {
        return name.contains("_");
    }

    static SslContext context(Target target, boolean http2) {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .endpointIdentificationAlgorithm("HTTPS")
                .trustManager(Addresses.trust(target));
        if (http2) {
            builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                    ApplicationProtocolConfig.Protocol.ALPN,
                    ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                    ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                    ApplicationProtocolNames.HTTP_2,
                    ApplicationProtocolNames.HTTP_1_1));
        }
        try {
            return builder.build();
        } catch (SSLException e) {
            throw new LabException("cannot set up TLS: " + LabException.describe(e), e);
        }
    }

    /** Completes once the connection stands and the handshake is through. */
    Promise<Channel> after(Promise<Channel> connecting) {
        ready.addListener(done -> {
            if (!done.isSuccess() && !connecting.cancel(false) && connecting.isSuccess()) {
                connecting.getNow().close();
            }
        });
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                Channel channel = connecting.getNow();
                long start = System.nanoTime();
                channel.pipeline()
                        .addLast(this)
                        .addBefore(channel.pipeline().context(this).name(), null, tls);
                tls.handshakeFuture().addListener(shaken -> conclude(shaken.cause(), start, channel));
            } else {
                ready.tryFailure(connected.cause());
            }
        });
        return ready;
    }

    private void conclude(@Nullable Throwable failure, long start, Channel channel) {
        SSLSession session = tls.engine().getSession();
        if (failure != null) {
            ready.tryFailure(new LabException("the TLS handshake failed: " + explain(failure)));
        } else if (isVerifiedHere() && !isForHost(session)) {
            ready.tryFailure(new LabException("the TLS handshake failed: the server's certificate is not for " + name));
        } else if (to.http2 && !ApplicationProtocolNames.HTTP_2.equals(tls.applicationProtocol())) {
            ready.tryFailure(new LabException(Http2Connection.NOT_SPOKEN));
        } else {
            handshakes.timeTls(System.nanoTime() - start);
            handshakes.note(session.getProtocol() + " " + session.getCipherSuite());
            channel.pipeline().remove(this);
            ready.trySuccess(channel);
        }
    }

    /** Whether the certificate has the name, or a wildcard for its first label. */
    private boolean isForHost(SSLSession session) {
        String wildcard = name.matches("[^.]+(\\.[^.]+){2,}") ? "*" + name.substring(name.indexOf('.')) : name;
        try {
            Collection<List<?>> names =
                    ((X509Certificate) session.getPeerCertificates()[0]).getSubjectAlternativeNames();
            return names != null
                    && names.stream()
                            .filter(entry -> entry.get(0).equals(DNS_NAME))
                            .map(entry -> String.valueOf(entry.get(1)))
                            .anyMatch(stated -> stated.equalsIgnoreCase(name) || stated.equalsIgnoreCase(wildcard));
        } catch (SSLPeerUnverifiedException | CertificateParsingException unreadable) {
            return false;
        }
    }

    private String explain(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NotSslRecordException) {
                return "the server does not speak TLS on this port";
            }
            if (cause instanceof CertPathBuilderException || cause instanceof CertPathValidatorException) {
                return "the server's certificate is not trusted (" + LabException.describe(cause)
                        + "); certificates must name a PEM file that holds its authority";
            }
            if (cause instanceof CertificateException
                    && String.valueOf(cause.getMessage()).matches("No (subject alternative|name matching).*")) {
                return "the server's certificate is not for " + to.host + " (" + cause.getMessage() + ")";
            }
        }
        return LabException.describe(failure);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close(); // The handshake's future tells of it.
    }
}
