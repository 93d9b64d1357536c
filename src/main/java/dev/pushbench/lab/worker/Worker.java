package dev.pushbench.lab.worker;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Version;
import dev.pushbench.lab.client.Loops;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jgroups.Address;
import org.jgroups.Event;
import org.jgroups.JChannel;
import org.jgroups.Message;
import org.jgroups.Receiver;
import org.jgroups.View;
import org.jgroups.blocks.MessageDispatcher;
import org.jgroups.stack.IpAddress;
import org.jspecify.annotations.Nullable;

/** Makes load for one controller at a time, and stops it when that controller goes. */
final class Worker implements AutoCloseable {
    private final Loops loops;
    private final WorkerRuns runs;
    private final JChannel channel;
    private final Consumer<String> log;
    private volatile @Nullable Address controller;
    private volatile OptionalLong idleSinceNanos = OptionalLong.of(System.nanoTime());
    private volatile boolean hadController;

    /** Without keys it takes only a loopback address. */
    Worker(InetSocketAddress listen, @Nullable Path keys, int threads, Consumer<String> log) {
        InetSocketAddress local = new InetSocketAddress(listen.getHostString(), listen.getPort());
        if (local.isUnresolved() || local.getAddress().isAnyLocalAddress()) {
            throw new LabException(
                    "listen: name the one address of this machine at which the controller will reach it");
        }
        if (keys == null && !local.getAddress().isLoopbackAddress()) {
            throw new LabException(
                    "a worker makes load for whoever commands it, so beyond loopback it needs --worker-keys;"
                            + " 'pushbench certificates DIR' makes them");
        }
        var tls = keys == null ? null : WorkerKeys.WORKER.context(keys);
        this.log = log;
        this.loops = new Loops(threads);
        this.runs = new WorkerRuns(loops);
        try {
            this.channel = Channels.open(local, List.of(), tls);
            new MessageDispatcher(channel, this::handle).setReceiver(new Receiver() {
                @Override
                public void viewAccepted(View view) {
                    membersChanged(view);
                }
            });
            channel.connect(Channels.CLUSTER);
        } catch (Exception e) {
            loops.close();
            throw new LabException(
                    "cannot listen on " + NetUtil.toSocketAddressString(local) + " (" + LabException.describe(e) + ")",
                    e);
        }
    }

    /** As a controller is to be given it. */
    String address() {
        IpAddress bound = (IpAddress) channel.down(new Event(Event.GET_PHYSICAL_ADDRESS, channel.getAddress()));
        return NetUtil.toSocketAddressString(bound.getIpAddress().getHostAddress(), bound.getPort());
    }

    /** Whether it has been without a controller for so long. The first may have to wait for a machine, and gets ten times that. */
    boolean isIdleFor(Duration limit) {
        long idle = System.nanoTime() - idleSinceNanos.orElseGet(System::nanoTime);
        return idle >= limit.multipliedBy(hadController ? 1 : 10).toNanos();
    }

    private byte[] handle(Message message) {
        try {
            Request<?> request = Messages.readRequest(message.getArray(), message.getOffset(), message.getLength());
            if (request instanceof Request.Hello hello) {
                admit(message.getSrc(), hello.version());
            } else if (!message.getSrc().equals(controller)) {
                throw new LabException("it had lost touch with the controller");
            }
            Object answer = request.answer(runs);
            if (request instanceof Request.Prepare order && !message.getSrc().equals(controller)) {
                runs.end(order.run());
            }
            return Messages.value(answer);
        } catch (RuntimeException e) {
            return Messages.error(LabException.describe(e));
        }
    }

    /** A controller of another version gets the greeting, which tells it so, and nothing else. */
    private synchronized void admit(Address asking, String version) {
        if (controller != null && !asking.equals(controller)) {
            throw new LabException("it is working for another controller");
        }
        if (version.equals(Version.full())) {
            controller = asking;
            hadController = true;
            idleSinceNanos = OptionalLong.empty();
            log.accept("A controller has joined.");
        } else {
            log.accept("A controller of another version was refused.");
        }
    }

    private synchronized void membersChanged(View view) {
        if (controller != null && !view.containsMember(controller)) {
            controller = null;
            runs.endAll();
            idleSinceNanos = OptionalLong.of(System.nanoTime());
            log.accept("The controller has gone, and so has its load.");
        }
    }

    @Override
    public void close() {
        channel.close();
        runs.endAll();
        loops.close();
    }
}
