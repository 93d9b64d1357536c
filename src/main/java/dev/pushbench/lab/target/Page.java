package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** One of a server's monitoring endpoints. */
final class Page {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final HttpClient USUAL = client().build();

    private final URI url;
    private final Map<String, String> headers;
    private final HttpClient http;

    Page(URI url, Map<String, String> headers, @Nullable TrustManagerFactory trust) {
        this(trust == null ? USUAL : client().sslContext(context(trust)).build(), url, headers);
    }

    private Page(HttpClient http, URI url, Map<String, String> headers) {
        this.url = url;
        this.headers = headers;
        this.http = http;
    }

    /** It shares this one's connection, so that reading it costs the server no new handshake. */
    Page below(String name) {
        return new Page(http, url.resolve(name), headers);
    }

    private static HttpClient.Builder client() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
    }

    private static SSLContext context(TrustManagerFactory trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new LabException("cannot set up TLS: " + LabException.describe(e), e);
        }
    }

    /** Empty if the server lacks the page or does not answer in time. */
    Optional<String> tryCall(String method) {
        try {
            return Optional.of(call(method));
        } catch (LabException absent) {
            return Optional.empty();
        }
    }

    /** A failure's message holds neither the URL nor a header's value. */
    String call(String method) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url).method(method, HttpRequest.BodyPublishers.noBody());
        headers.forEach((name, value) -> {
            try {
                request.header(name, value);
            } catch (IllegalArgumentException quotesTheValue) {
                throw new LabException("the header " + name + " cannot be sent");
            }
        });
        var exchange = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
        try {
            HttpResponse<String> response = exchange.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (response.statusCode() != 200) {
                throw new LabException("it answered " + response.statusCode());
            }
            return response.body();
        } catch (ExecutionException e) {
            throw new LabException(
                    e.getCause() instanceof ConnectException ? "it cannot be reached" : LabException.describe(e), e);
        } catch (TimeoutException e) {
            exchange.cancel(true);
            throw new LabException("it gave no answer within 10 s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LabException("the lab was interrupted", e);
        }
    }
}
