package dev.pushbench.lab.client.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.HttpRequester;
import dev.pushbench.lab.client.http.Redirects;
import dev.pushbench.lab.client.http.RequestFactory;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.targetfile.BeforeStep;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One request of a {@code before} step, on a connection of its own. Confined to the client's event loop. */
final class StepRequest implements HttpRequester.Reply {
    private final BeforeStep step;
    private final SiteLogins site;
    private final Requests requests;
    private final HttpRequester requester;
    private final EventLoop loop;
    private final Duration patience;
    private final Consumer<String> notes;
    private final CompletableFuture<Map<String, String>> saved = new CompletableFuture<>();
    private long startNanos;

    StepRequest(BeforeStep step, SiteLogins site, HttpConnector connector, Requests requests, Consumer<String> notes) {
        this.step = step;
        this.site = site;
        this.requests = requests;
        this.requester = new HttpRequester(connector.separate(), requests);
        this.loop = connector.sockets().loop();
        this.patience = connector.sockets().patience();
        this.notes = notes;
    }

    /** Gives the values to save. Cancelling the future ends the request. The client's patience runs from the given time. */
    CompletableFuture<Map<String, String>> send(Variables variables, long sinceNanos) {
        notes.accept("before step " + step.name());
        startNanos = System.nanoTime();
        Future<?> deadline = loop.schedule(
                () -> failed("no answer within " + patience.toSeconds() + " s"),
                sinceNanos + patience.toNanos() - startNanos,
                TimeUnit.NANOSECONDS);
        saved.whenComplete((values, failure) -> {
            deadline.cancel(false);
            requester.close();
        });
        try {
            RouteEndpoint route = requests.endpoints().ofStep(step, variables);
            Redirects.Hop hop = new RequestFactory(requests, step.request(), route, variables).next();
            if (step.idempotencyHeader() != null) {
                hop.request()
                        .headers()
                        .set(step.idempotencyHeader(), UUID.randomUUID().toString());
            }
            requester.send(hop.to(), hop.request(), this);
        } catch (LabException unfit) {
            failed(requests.errors().describe(unfit));
        }
        return saved;
    }

    @Override
    public void answered(FullHttpResponse response) {
        long nanos = System.nanoTime() - startNanos;
        int status = response.status().code();
        String body = response.content().toString(UTF_8);
        // Even a refusal may hold such values, and it is about to be quoted.
        Map<String, String> values = site.reader.read(step.save(), response.headers(), body);
        Optional<String> fault = !step.acceptance().takes(status)
                ? Optional.of("")
                : !step.acceptance().takes(body)
                        ? Optional.of(" with a reply that does not count as success")
                        : ValueReader.fault(step.save(), values).map(cause -> " with " + cause);
        if (fault.isPresent()) {
            failed("the server answered " + status + fault.get()
                    + (body.isBlank() ? "" : " (" + requests.errors().quote(body) + ")"));
            return;
        }
        site.log().succeeded(step, nanos);
        notes.accept(String.format(Locale.ROOT, "took %.1f ms", nanos / 1e6)
                + (values.isEmpty()
                        ? ""
                        : ", and saved " + String.join(", ", step.save().keySet())));
        requester.close();
        saved.complete(values);
    }

    @Override
    public void failed(String cause) {
        if (!saved.isDone()) {
            site.log().failed(step);
            saved.completeExceptionally(new LabException("before step " + step.name() + ": " + cause));
        }
    }

    @Override
    public boolean follows(HttpResponse redirect) {
        return !step.acceptance().statuses().contains(redirect.status().code());
    }

    /** Whatever it is called, the body of a login is a credential. */
    @Override
    public boolean hasSecretBody() {
        return true;
    }
}
