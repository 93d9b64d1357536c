package dev.pushbench.lab.client.login;

import dev.pushbench.lab.client.http.Cookies;
import dev.pushbench.lab.targetfile.BeforeStep;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The outcomes of the steps that are made once for a whole run. Any thread may use it. */
final class SharedSteps {
    private final Map<String, CompletableFuture<Outcome>> outcomes = new ConcurrentHashMap<>();

    /** Each step begins only after the one before has ended, and works on a copy. */
    private volatile Cookies cookies = new Cookies();

    /** Nothing changes it once it is made. */
    record Outcome(Map<String, String> values, Cookies cookies) {}

    /** The first to ask makes the request, with the cookies of the shared steps before it. A failure stands too. */
    CompletableFuture<Outcome> outcome(
            BeforeStep step, Function<Cookies, CompletableFuture<Map<String, String>>> request) {
        CompletableFuture<Outcome> own = new CompletableFuture<>();
        CompletableFuture<Outcome> earlier = outcomes.putIfAbsent(step.name(), own);
        if (earlier != null) {
            return earlier;
        }
        Cookies jar = new Cookies();
        jar.addAll(cookies);
        request.apply(jar).whenComplete((values, failure) -> {
            if (failure == null) {
                cookies = jar;
                own.complete(new Outcome(values, jar));
            } else {
                own.completeExceptionally(failure);
            }
        });
        return own;
    }
}
