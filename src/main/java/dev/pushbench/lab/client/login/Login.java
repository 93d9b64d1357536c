package dev.pushbench.lab.client.login;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.BeforeStep;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The {@code before} steps of one connection, and its variables as they are at each moment. A value that it has not saved
 * itself is the latest that its client has. Confined to the client's event loop.
 */
@API(status = INTERNAL)
public final class Login implements Variables {
    /** The server may have logged the values of a reply that is on its way, and only those that are read can be hidden. */
    private static final long GRACE_SECONDS = 2;

    private final ClientLogins client;
    private final Variables fixed;
    private final Map<String, String> own = new HashMap<>();

    private @Nullable CompletableFuture<?> request;
    private boolean follows;
    private boolean cancelled;

    Login(ClientLogins client, Variables fixed) {
        this.client = client;
        this.fixed = fixed;
    }

    @Override
    public String get(String name) {
        return switch (name) {
            case SEQ -> String.valueOf(client.nextSeq());
            case UUID -> java.util.UUID.randomUUID().toString();
            case NOW -> String.valueOf(System.currentTimeMillis());
            default -> name.startsWith(SAVED) ? saved(name.substring(SAVED.length())) : fixed.get(name);
        };
    }

    private String saved(String name) {
        String value = own.getOrDefault(name, client.values.get(name));
        if (value == null) {
            throw new LabException(
                    "${" + SAVED + name + "} has no value, since this client has not come to the step that saves it");
        }
        return value;
    }

    /** Whether {@link #run} would make a request. */
    public boolean hasSteps() {
        return !client.site.steps.isEmpty() && !client.site.steps.stream().allMatch(client::isDone);
    }

    /** Makes the steps that are due. A failure names its step. With none it has completed when it returns. */
    public CompletableFuture<Void> run() {
        if (client.site.steps.isEmpty()) {
            return ClientLogins.DONE;
        }
        return client.inTurn(() -> {
            own.clear();
            return from(0, System.nanoTime());
        });
    }

    /**
     * For requests that belong to no connection. Like those of a page, they go by the client's latest values, so the steps
     * are made only if no other connection of the client makes them.
     */
    public CompletableFuture<Void> follow() {
        CompletableFuture<Void> latest = client.latest();
        follows = true;
        return latest == null ? run() : latest;
    }

    private CompletableFuture<Void> from(int index, long sinceNanos) {
        if (cancelled) {
            return CompletableFuture.failedFuture(new LabException("the client left"));
        }
        if (index == client.site.steps.size()) {
            return ClientLogins.DONE;
        }
        BeforeStep step = client.site.steps.get(index);
        if (client.isDone(step)) {
            return from(index + 1, sinceNanos);
        }
        CompletableFuture<Map<String, String>> values = client.request(step, this, sinceNanos);
        request = values;
        return values.thenCompose(found -> {
            request = null;
            keep(found);
            client.markDone(step);
            return from(index + 1, sinceNanos);
        });
    }

    /** Saves values from a frame, and returns why it could not, to follow "with". */
    public Optional<String> save(Map<String, Protocol.Source> save, String frame) {
        Map<String, String> values = client.site.reader.read(save, EmptyHttpHeaders.INSTANCE, frame);
        keep(values);
        return ValueReader.fault(save, values);
    }

    private void keep(Map<String, String> values) {
        client.values.putAll(values);
        if (!follows) {
            own.putAll(values);
        }
    }

    /** The connection is no longer wanted, so no further step is made. */
    public void cancel() {
        cancelled = true;
        CompletableFuture<?> underWay = request;
        if (underWay != null) {
            client.connector.sockets().loop().schedule(() -> underWay.cancel(false), GRACE_SECONDS, TimeUnit.SECONDS);
        }
    }
}
