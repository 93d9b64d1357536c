package dev.pushbench.lab.client.login;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.targetfile.BeforeStep;
import dev.pushbench.lab.targetfile.Variables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What the connections of one client have in common: the steps that it makes only once, the latest of its saved values,
 * and its count for {@code ${seq}}. Confined to the client's event loop.
 */
@API(status = INTERNAL)
public final class ClientLogins {
    static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    final SiteLogins site;
    final HttpConnector connector;
    final Map<String, String> values = new HashMap<>();

    private final Requests requests;
    private final Consumer<String> notes;
    private final Set<String> stepsDone = new HashSet<>();

    /** Logins take turns, since they share cookies and the steps that are made once. Null before the first. */
    private @Nullable CompletableFuture<Void> latest;

    private OptionalLong endedNanos = OptionalLong.empty();
    private long sent;

    /** The notes say what each step is and does. */
    public ClientLogins(SiteLogins site, HttpConnector connector, Requests requests, Consumer<String> notes) {
        this.site = site;
        this.connector = connector;
        this.requests = requests;
        this.notes = notes;
    }

    /** The variables are those that never change. */
    public Login forConnection(Variables variables) {
        return new Login(this, variables);
    }

    /** When the latest login ended; empty if there was none. */
    public OptionalLong endedNanos() {
        return endedNanos;
    }

    long nextSeq() {
        return ++sent;
    }

    @Nullable
    CompletableFuture<Void> latest() {
        return latest;
    }

    CompletableFuture<Void> inTurn(Supplier<CompletableFuture<Void>> login) {
        CompletableFuture<Void> ended = requireNonNullElse(latest, DONE)
                .exceptionally(failedForAnother -> null)
                .thenCompose(turn -> login.get())
                .thenRun(() -> endedNanos = OptionalLong.of(System.nanoTime()));
        latest = ended;
        return ended;
    }

    boolean isDone(BeforeStep step) {
        return stepsDone.contains(step.name());
    }

    void markDone(BeforeStep step) {
        if (step.scope() != BeforeStep.Scope.CONNECTION) {
            stepsDone.add(step.name());
        }
    }

    /** Gives the step's values on this client's loop. Cancelling it never ends a request that others wait for. */
    CompletableFuture<Map<String, String>> request(BeforeStep step, Variables variables, long sinceNanos) {
        if (step.scope() != BeforeStep.Scope.RUN) {
            return new StepRequest(step, site, connector, requests, notes).send(variables, sinceNanos);
        }
        return site.shared
                .outcome(
                        step,
                        cookies -> new StepRequest(
                                        step,
                                        site,
                                        connector,
                                        new Requests(requests.endpoints(), cookies, requests.errors()),
                                        notes)
                                .send(variables, sinceNanos))
                // Unlike thenApplyAsync, this passes on a failure on the loop too.
                .whenCompleteAsync((outcome, failure) -> {}, connector.sockets().loop())
                .thenApply(outcome -> {
                    requests.cookies().addAll(outcome.cookies());
                    return outcome.values();
                });
    }
}
