package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.exec;

import dev.pushbench.lab.LabException;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.Session;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The actions by which one of Gatling's users drives one of the lab's, in a plan and in a user's own simulation alike.
 *
 * @param <U> the lab's user, which the session holds
 */
final class UserActions<U> {
    private final String name;
    private final String key;
    private final String whyNoUser;
    private final Map<Long, CompletableFuture<?>> underWay = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable String> firstSlip = new AtomicReference<>();

    /** The name begins each of its entries in Gatling's report. */
    UserActions(String name, String whyNoUser) {
        this.name = name;
        // Gatling keeps an attribute with this prefix when a session is reset.
        this.key = "gatling.pushbench." + name;
        this.whyNoUser = whyNoUser;
    }

    /** Gives a session its user, if it has none and there is one to be had. */
    ChainBuilder admit(Supplier<Optional<U>> newUser) {
        return exec(session -> session.contains(key)
                ? session
                : newUser.get().map(user -> session.set(key, user)).orElse(session));
    }

    /** An action that the report shows as a request, with the time that the work gives. */
    Step timed(String action, BiFunction<U, Session, CompletableFuture<Duration>> work) {
        return Step.request(name + ": " + action, session -> act(session, work));
    }

    /** An action that the report shows only if it fails. */
    Step quiet(String action, BiFunction<U, Session, CompletableFuture<Void>> work) {
        return Step.quiet(name + ": " + action, (session, log) -> act(session, work));
    }

    private <T> CompletableFuture<T> act(Session session, BiFunction<U, Session, CompletableFuture<T>> work) {
        try {
            U user = session.get(key);
            if (user == null) {
                throw new LabException(whyNoUser);
            }
            CompletableFuture<T> done = work.apply(user, session).copy();
            long id = session.userId();
            underWay.put(id, done);
            return done.whenComplete((result, failure) -> underWay.remove(id));
        } catch (RuntimeException e) {
            firstSlip.compareAndSet(null, "an action could not be made: " + LabException.describe(e));
            throw e;
        }
    }

    /** Fails the actions that are under way. */
    void abandon(String why) {
        for (CompletableFuture<?> action : underWay.values()) {
            if (action.completeExceptionally(new LabException(why))) {
                firstSlip.set(why);
            }
        }
    }

    /** Why an action failed before it reached the lab, as when a login left no token. No ledger knows of that. */
    Optional<String> firstSlip() {
        return Optional.ofNullable(firstSlip.get());
    }
}
