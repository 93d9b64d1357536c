package dev.pushbench.lab.client.session;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.login.Login;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apiguardian.api.API;

/** The one policy by which every transport reconnects. A client that never got in does not try again. */
@API(status = INTERNAL)
public final class Reconnector implements AttemptListener {
    private final EventLoop loop;
    private final ClientOptions options;
    private final RecoveryListener recovery;
    private final Login login;
    private final ErrorText errors;
    private final Runnable attempt;
    private final Consumer<String> onBreak;
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private boolean up;
    private boolean paused;
    private boolean ended;
    private int failures;
    private long brokeAt;
    private long askedDelayNanos = -1;

    /** Each attempt ends in a call of {@link #established}, of {@link #lost} or its like, or of both in turn. */
    public Reconnector(ClientContext client, Runnable attempt, Consumer<String> onBreak) {
        this.loop = client.loop();
        this.options = client.options();
        this.recovery = client.recovery();
        this.login = client.login();
        this.errors = client.errors();
        this.attempt = attempt;
        this.onBreak = onBreak;
    }

    public CompletableFuture<Void> open() {
        logInAndAttempt();
        return opened;
    }

    private void logInAndAttempt() {
        if (ended) {
            return;
        }
        login.run().whenComplete((done, failure) -> {
            if (failure == null) {
                attempt();
            } else {
                lost(LabException.describe(failure));
            }
        });
    }

    /** Also for each further poll, whose headers may hold whatever the server gave as its cursor. */
    public void attempt() {
        if (!ended) {
            try {
                attempt.run();
            } catch (IllegalArgumentException unfitHeader) {
                lost(ErrorText.UNFIT_HEADER);
            } catch (RuntimeException failure) {
                // After a login nobody else would hear of it.
                lost(errors.describe(failure));
            }
        }
    }

    public boolean isUp() {
        return up && !ended;
    }

    public boolean hasEnded() {
        return ended;
    }

    @Override
    public void established() {
        if (up || ended) {
            return;
        }
        up = true;
        if (!unpause() && !opened.complete(null)) {
            recovery.back(System.nanoTime() - brokeAt);
        }
    }

    /** The server's own word on how long to wait before a new attempt. */
    public void retryAfter(long nanos) {
        askedDelayNanos = nanos;
    }

    /** The server has ended the stream in good order. That is a break only if the next attempt fails. */
    public void pause(String cause) {
        if (!isUp() || !options.reconnect()) {
            lost(cause);
            return;
        }
        goDown();
        paused = true;
        recovery.paused();
        attemptLater();
    }

    @Override
    public void lost(String cause) {
        if (report(cause) && options.reconnect()) {
            attemptLater();
        }
    }

    @Override
    public void lostForGood(String cause) {
        if (report(cause)) {
            ended = true;
            recovery.gaveUp(cause);
        }
    }

    /** Returns whether the client is still there. */
    private boolean report(String cause) {
        if (!opened.isDone()) {
            ended = true;
            opened.completeExceptionally(new LabException(cause));
        }
        if (ended) {
            return false;
        }
        if (up || paused) {
            if (up) {
                goDown();
            }
            recovery.cutOff(cause);
            unpause();
            onBreak.accept(cause);
        } else {
            recovery.refused(cause);
        }
        return true;
    }

    private void goDown() {
        up = false;
        failures = 0;
        brokeAt = System.nanoTime();
    }

    private boolean unpause() {
        boolean was = paused;
        paused = false;
        if (was) {
            recovery.unpaused();
        }
        return was;
    }

    /** After a failed attempt the usual wait is the least, so that a server that asked for none is not hammered. */
    private void attemptLater() {
        long delay = askedDelayNanos >= 0 && failures == 0
                ? askedDelayNanos
                : Math.max(askedDelayNanos, options.delayNanos(failures));
        failures++;
        loop.schedule(this::logInAndAttempt, delay, TimeUnit.NANOSECONDS);
    }

    /** The client leaves. */
    public void end() {
        ended = true;
        login.cancel();
        unpause();
    }
}
