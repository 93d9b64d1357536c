package dev.pushbench.server.servlet;

import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.servlet.connector.ServletLink;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * A request that stays open after its thread has gone. Tomcat reuses its objects once it is complete, so writing and
 * completing take one lock, and nothing is written afterwards.
 */
abstract class AsyncRequest implements AsyncListener, Occupant {
    interface Writing {
        void to(ServletCall call) throws IOException;
    }

    private static final Logger log = LoggerFactory.getLogger(AsyncRequest.class);

    final ServletLink link;

    private final ServletCall call;
    private @Nullable AsyncContext async;

    AsyncRequest(ServletCall call) {
        this.call = call;
        this.link = call.link();
    }

    /** Gives back all that it holds. It may be called more than once, and while a write is blocked. */
    abstract void leave();

    /** Zero is no timeout. */
    final void hold(Duration timeout) {
        synchronized (this) {
            AsyncContext started = call.request().startAsync();
            started.setTimeout(timeout.toMillis());
            started.addListener(this);
            async = started;
        }
        link.occupy(this);
    }

    final synchronized void write(Writing writing) {
        try {
            if (async != null) {
                writing.to(call);
            }
        } catch (IOException gone) {
            link.end(Disconnect.CLIENT);
            ended();
        } catch (RuntimeException | Error failed) {
            // The client must not take what follows for an unbroken stream.
            log.atLevel(failed instanceof Error ? Level.ERROR : Level.DEBUG)
                    .setCause(failed)
                    .log("Closing a client that could not be written to");
            link.end(Disconnect.ERROR);
            ended();
        }
    }

    /** Ends the response, and leaves the connection to the client's next request. */
    final void finish(Writing last) {
        link.vacate(this);
        leave();
        synchronized (this) {
            write(last);
            ended();
        }
    }

    @Override
    public final void ended() {
        leave();
        synchronized (this) {
            AsyncContext open = async;
            async = null;
            try {
                if (open != null) {
                    open.complete();
                }
            } catch (IllegalStateException failedAlready) {
                // After an error only Tomcat's own thread may complete the request, and it does.
            }
        }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        farewell();
    }

    @Override
    public final void onError(AsyncEvent event) {
        link.end(Disconnect.CLIENT);
        ended();
    }

    @Override
    public final void onComplete(AsyncEvent event) {
        leave();
        synchronized (this) {
            async = null;
        }
    }

    @Override
    public final void onStartAsync(AsyncEvent event) {
        // A request is held only once.
    }
}
