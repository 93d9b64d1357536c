package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Target;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The TLS handshake of one connection: verified, timed, and never resumed. */
final class TlsOpening extends ChannelInboundHandlerAdapter {
    /** The JDK resumes a session with any server that it knows by host and port, even for another client. */
    private static final int NO_PORT = -1;

    private final Endpoint to;
    private final Agreements agreements;
    private final SslHandler tls;

    TlsOpening(Endpoint to, Site site) {
        this.to = to;
        this.agreements = site.agreements();
        this.tls = requireNonNull(to.tls).newHandler(ByteBufAllocator.DEFAULT, to.host, NO_PORT);
        tls.setHandshakeTimeoutMillis(site.terms.patience().toMillis());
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

    void install(Channel channel) {
        channel.pipeline().addLast(tls, this);
    }

    /** Completes once the connection stands and the handshake is through. */
    ChannelFuture after(ChannelFuture connecting) {
        if (connecting.isDone() && !connecting.isSuccess()) {
            return connecting;
        }
        ChannelPromise ready = connecting.channel().newPromise();
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                long start = System.nanoTime();
                tls.handshakeFuture().addListener(shaken -> conclude(shaken.cause(), start, ready));
            } else {
                ready.setFailure(connected.cause());
            }
        });
        return ready;
    }

    private void conclude(@Nullable Throwable failure, long start, ChannelPromise ready) {
        if (failure != null) {
            ready.setFailure(new LabException("the TLS handshake failed: " + explain(failure)));
        } else if (to.http2 && !ApplicationProtocolNames.HTTP_2.equals(tls.applicationProtocol())) {
            ready.setFailure(new LabException(Trunk.NOT_SPOKEN));
            ready.channel().close();
        } else {
            agreements.timeTls(System.nanoTime() - start);
            SSLSession session = tls.engine().getSession();
            agreements.note(session.getProtocol() + " " + session.getCipherSuite());
            ready.channel().pipeline().remove(this);
            ready.setSuccess();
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
