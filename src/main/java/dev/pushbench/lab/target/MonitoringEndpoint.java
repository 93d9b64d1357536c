package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.HttpsSupport;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;

/** One of a server's monitoring endpoints. The JDK's own client refuses a host name with an underscore. */
final class MonitoringEndpoint {
    private static final int PATIENCE_SECONDS = 10;
    private static final int MOST_MEGABYTES = 64;
    private static final CloseableHttpClient USUAL = client(null);

    private final URI url;
    private final Map<String, String> headers;
    private final CloseableHttpClient http;

    MonitoringEndpoint(URI url, Map<String, String> headers, @Nullable TrustManagerFactory trust) {
        this(trust == null ? USUAL : client(trust), url, headers);
    }

    private MonitoringEndpoint(CloseableHttpClient http, URI url, Map<String, String> headers) {
        this.url = url;
        this.headers = headers;
        this.http = http;
    }

    /** It shares this one's connection, so that reading it costs the server no new handshake. */
    MonitoringEndpoint below(String name) {
        return new MonitoringEndpoint(http, url.resolve(name), headers);
    }

    private static CloseableHttpClient client(@Nullable TrustManagerFactory trust) {
        return HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setTlsSocketStrategy(new DefaultClientTlsStrategy(
                                context(trust),
                                HostnameVerificationPolicy.CLIENT,
                                HttpsSupport.getDefaultHostnameVerifier()))
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setValidateAfterInactivity(TimeValue.ZERO_MILLISECONDS)
                                .build())
                        .build())
                // No proxy, whatever the JVM is told.
                .setRoutePlanner(new DefaultRoutePlanner(null))
                .disableAutomaticRetries()
                // An offer to upgrade would reach a WebSocket server's handler for upgrades.
                .setDefaultRequestConfig(
                        RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    private static SSLContext context(@Nullable TrustManagerFactory trust) {
        try {
            if (trust == null) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new LabException("cannot set up TLS: " + LabException.describe(e), e);
        }
    }

    /**
     * Why its server does not yet count as started; empty if it does. A redirect or a demand for a login comes from an
     * application that is up, whereas many answer 404 while they set up their routes.
     */
    Optional<String> obstacle() {
        HttpUriRequestBase request = request("GET");
        try {
            int status = exchange(request, ClassicHttpResponse::getCode);
            return status < 500 && status != 404 ? Optional.empty() : Optional.of("it answered " + status);
        } catch (LabException e) {
            return Optional.of(LabException.describe(e));
        }
    }

    /** Empty if the server lacks the endpoint or does not answer in time. */
    Optional<String> tryCall(String method) {
        try {
            return Optional.of(call(method));
        } catch (LabException absent) {
            return Optional.empty();
        }
    }

    /** A failure's message holds neither the URL nor a header's value. */
    String call(String method) {
        return exchange(request(method), MonitoringEndpoint::body);
    }

    private static String body(ClassicHttpResponse response) throws IOException {
        if (response.getCode() != 200) {
            throw new LabException("it answered " + response.getCode());
        }
        byte[] bytes = response.getEntity().getContent().readNBytes((MOST_MEGABYTES << 20) + 1);
        if (bytes.length > MOST_MEGABYTES << 20) {
            throw new LabException("its answer is larger than the limit of " + MOST_MEGABYTES + " MB");
        }
        return new String(bytes, UTF_8);
    }

    private HttpUriRequestBase request(String method) {
        HttpUriRequestBase request = new HttpUriRequestBase(method, url);
        headers.forEach((name, value) -> {
            if (!value.matches("[\\t -~\\xA0-\\xFF]*")) {
                throw new LabException("the header " + name + " cannot be sent");
            }
            request.addHeader(name, value);
        });
        return request;
    }

    private <T> T exchange(HttpUriRequestBase request, HttpClientResponseHandler<T> reader) {
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        // The JDK's timer thread would stay in a user's tests. Netty's ends when it is idle, and a test waits for that.
        var deadline =
                GlobalEventExecutor.INSTANCE.schedule(() -> inTime.complete(false), PATIENCE_SECONDS, TimeUnit.SECONDS);
        // This closes the connection unless the body was read to its end, so that an endless one holds nothing up.
        inTime.thenRun(request::cancel);
        try {
            return reader.handleResponse(http.executeOpen(null, request, null));
        } catch (IOException | HttpException | CancellationException e) {
            if (!inTime.getNow(true)) {
                throw new LabException("it gave no answer within " + PATIENCE_SECONDS + " s", e);
            }
            throw new LabException(
                    e instanceof ConnectException || e instanceof UnknownHostException
                            ? "it cannot be reached"
                            : LabException.describe(e),
                    e);
        } finally {
            deadline.cancel(false);
            inTime.complete(true);
        }
    }
}
