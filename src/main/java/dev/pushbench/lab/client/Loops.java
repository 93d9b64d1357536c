package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;

/** The event loops that all clients run on, one for each of the generator's cores. */
public final class Loops implements AutoCloseable {

    private final EventLoopGroup group;
    private final EventLoopGroup apart = group(1, "lab-backend");
    private final List<EventLoop> all = new ArrayList<>();

    public Loops(int count) {
        group = group(count, "lab-client");
        group.forEach(loop -> all.add((EventLoop) loop));
        // On a core that it shares with busy clients, it would otherwise wait milliseconds for its turn.
        apart.execute(TimeSlice::shorten);
    }

    private static EventLoopGroup group(int count, String name) {
        return new MultiThreadIoEventLoopGroup(
                count,
                new DefaultThreadFactory(name, true),
                Epoll.isAvailable() ? DirectIoHandler.newFactory() : NioIoHandler.newFactory()) {
            @Override
            protected IoEventLoop newChild(Executor executor, IoHandlerFactory ioHandlers, Object... args) {
                return new ClientLoop(this, executor, ioHandlers);
            }
        };
    }

    /** One more loop for a broadcast's backend, which would be late behind thousands of subscribers' reads. */
    public EventLoop backend() {
        return apart.next();
    }

    public EventLoop next() {
        return group.next();
    }

    public List<EventLoop> all() {
        return Collections.unmodifiableList(all);
    }

    /** Returns once every loop has run the tasks given to it so far, and makes their writes visible. */
    public void catchUp() {
        backend().submit(() -> {}).syncUninterruptibly();
        all.forEach(loop -> loop.submit(() -> {}).syncUninterruptibly());
    }

    /** Netty announces a loop's end from a thread of its own, which goes a second later. This waits for that. */
    @API(status = INTERNAL)
    public static void awaitLastThread() {
        try {
            GlobalEventExecutor.INSTANCE.awaitInactivity(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IllegalStateException neverStarted) {
            // There is nothing to wait for.
        }
    }

    @Override
    public void close() {
        apart.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
        group.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
