package dev.pushbench.lab.worker;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.run.Waits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.jgroups.Address;
import org.jgroups.BytesMessage;
import org.jgroups.JChannel;
import org.jgroups.Message;
import org.jgroups.blocks.MessageDispatcher;
import org.jgroups.blocks.RequestOptions;
import org.jspecify.annotations.Nullable;

/** A worker whose cluster this process has joined. */
final class ChannelLink implements WorkerLink {
    /** Making or settling a hundred thousand clients takes seconds. A worker that is gone is noticed much sooner. */
    private static final Duration ANSWER_TIME = Duration.ofMinutes(5);

    private static final int CONNECT_MILLIS = 5000;
    private static final Duration RETRY = Duration.ofMillis(250);

    private final String name;
    private final boolean local;
    private final JChannel channel;
    private final MessageDispatcher dispatcher;
    private final Address worker;
    private boolean mayShareClock;

    /** Another try could not do better. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String cause) {
            super(cause);
        }
    }

    private ChannelLink(String name, boolean local, JChannel channel, MessageDispatcher dispatcher) {
        this.name = name;
        this.local = local;
        this.channel = channel;
        this.dispatcher = dispatcher;
        this.worker = channel.getView().getCoord();
    }

    /** Tries until the wait is over, since a worker may be starting, or have yet to notice that its last controller went. */
    static ChannelLink join(
            String name, InetSocketAddress address, @Nullable SSLContext tls, Duration wait, String version) {
        long deadline = System.nanoTime() + wait.toNanos();
        while (true) {
            try {
                return attempt(name, new InetSocketAddress(address.getHostString(), address.getPort()), tls, version);
            } catch (Refusal refusal) {
                throw new LabException("worker " + name + " " + refusal.getMessage());
            } catch (Exception e) {
                if (System.nanoTime() - deadline > 0) {
                    throw new LabException("worker " + name + " cannot be used: " + LabException.describe(e), e);
                }
                Waits.pause(RETRY);
            }
        }
    }

    private static ChannelLink attempt(String name, InetSocketAddress address, @Nullable SSLContext tls, String version)
            throws Exception {
        if (address.isUnresolved()) {
            throw new LabException("its host is unknown");
        }
        boolean local = address.getAddress().isLoopbackAddress();
        if (tls == null && !local) {
            throw new Refusal("is beyond loopback, which needs worker-keys; 'pushbench certificates DIR' makes them");
        }
        JChannel channel = Channels.open(new InetSocketAddress(ownAddress(address, tls), 0), List.of(address), tls);
        try {
            MessageDispatcher dispatcher =
                    new MessageDispatcher(channel, request -> Messages.error("this is a controller"));
            channel.connect(Channels.CLUSTER);
            if (channel.getView().size() < 2) {
                throw new LabException("what listens there is no worker of this version"
                        + (tls == null ? ", or it wants worker-keys" : ""));
            }
            ChannelLink link = new ChannelLink(name, local, channel, dispatcher);
            Request.Greeting greeting = link.ask(new Request.Hello(version)).join();
            if (!greeting.version().equals(version)) {
                throw new Refusal("is pushbench " + greeting.version() + ", and this is " + version
                        + "; use the same build on both");
            }
            link.mayShareClock =
                    local || (!greeting.clock().isEmpty() && greeting.clock().equals(ClockOffset.idOfThisClock()));
            return link;
        } catch (Exception e) {
            channel.close();
            throw e;
        }
    }

    /** The one that leads to the worker. JGroups would not say why a connection fails, so this also makes a first one. */
    private static InetAddress ownAddress(InetSocketAddress worker, @Nullable SSLContext tls)
            throws IOException, Refusal {
        try (Socket socket = tls == null ? new Socket() : tls.getSocketFactory().createSocket()) {
            socket.connect(worker, CONNECT_MILLIS);
            socket.setSoTimeout(CONNECT_MILLIS);
            if (socket instanceof SSLSocket encrypted) {
                encrypted.startHandshake();
            }
            return socket.getLocalAddress();
        } catch (SSLException e) {
            if (e.getCause() instanceof SocketTimeoutException) {
                throw e;
            }
            throw new Refusal(
                    "has other keys or none; give it and the controller the two files of one 'pushbench certificates'");
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isLocal() {
        return local;
    }

    @Override
    public boolean mayShareClock() {
        return mayShareClock;
    }

    @Override
    public <A> CompletableFuture<A> ask(Request<A> request) {
        try {
            // Out of band, a long request does not hold up those of other threads.
            return dispatcher
                    .<byte[]>sendMessageWithFuture(
                            new BytesMessage(worker, Messages.write(request)),
                            RequestOptions.SYNC().timeout(0).flags(Message.Flag.OOB))
                    .orTimeout(ANSWER_TIME.toSeconds(), TimeUnit.SECONDS)
                    .handle((answer, failure) -> {
                        if (failure != null) {
                            throw new LabException(
                                    failure instanceof TimeoutException
                                            ? "it gave no answer for five minutes"
                                            : gone());
                        }
                        return Messages.readAnswer(request, answer);
                    });
        } catch (Exception e) {
            return CompletableFuture.failedFuture(new LabException(gone(), e));
        }
    }

    private static String gone() {
        return "it ended, was cut off, or was silent for " + Channels.SILENCE.toSeconds() + " s";
    }

    @Override
    public Optional<String> departure() {
        var view = channel.getView();
        return view != null && view.containsMember(worker) ? Optional.empty() : Optional.of(gone());
    }

    @Override
    public void close() {
        channel.close();
    }
}
