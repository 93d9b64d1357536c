package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.BeforeStep;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.handler.ssl.SslContext;
import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Turns a target's routes into endpoints for all the clients of one run. Any thread may use it. */
@API(status = INTERNAL)
public final class Endpoints {
    /** Brings a poll's request to about the 280 bytes that a browser's takes. */
    private static final Map<String, String> BROWSER = Map.of(
            "User-Agent", "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/128.0",
            "Accept", "*/*",
            "Accept-Language", "en-US,en;q=0.5",
            "Accept-Encoding", "identity",
            "Connection", "keep-alive",
            "Cache-Control", "no-cache");

    /** The clients act as a page that was served from the target's url. */
    final String pageOrigin;

    final boolean browserHeaders;

    private final Target target;
    private final Wiring wiring;
    private final String host;
    private final Map<String, HostAddresses> addresses = new HashMap<>();
    private final Map<Boolean, SslContext> tlsByHttp2 = new HashMap<>();

    /** The variables are the server's. */
    public Endpoints(Target target, Variables variables, Wiring wiring, boolean browserHeaders) {
        URI base = Addresses.base(target, variables);
        this.host = Addresses.host(base);
        this.pageOrigin = Addresses.origin(base);
        this.target = target;
        this.wiring = wiring;
        this.browserHeaders = browserHeaders;
    }

    /** Whether the user has named the host as one that redirects may lead to. */
    boolean isNamed(String other) {
        return other.equals(host) || target.redirectHosts().contains(other);
    }

    public RouteEndpoint of(Protocol.Route route, Variables ofClient) {
        return route(route, target.headers(), ofClient, wiring.http2());
    }

    /** For an upgrade, which takes HTTP/1.1 in every run. */
    public RouteEndpoint overHttp1(Protocol.Route route, Variables ofClient) {
        return route(route, target.headers(), ofClient, false);
    }

    /** A step takes HTTP/1.1 in every run, since it may go to another server than the one that is measured. */
    public RouteEndpoint ofStep(BeforeStep step, Variables ofClient) {
        Map<String, Template> fileHeaders = new LinkedHashMap<>(target.headers());
        fileHeaders.keySet().retainAll(step.fileHeaders());
        return route(step.request().route(), fileHeaders, ofClient, false);
    }

    private RouteEndpoint route(
            Protocol.Route route, Map<String, Template> fileHeaders, Variables ofClient, boolean http2) {
        List<String> changing = Stream.of(
                        List.of(route.url()),
                        fileHeaders.values(),
                        route.headers().values())
                .flatMap(Collection::stream)
                .flatMap(Template::variables)
                .filter(Variables::changes)
                .distinct()
                .toList();
        return new RouteEndpoint(changing, ofClient, values -> endpoint(route, fileHeaders, values, http2));
    }

    private Endpoint endpoint(
            Protocol.Route route, Map<String, Template> fileHeaders, Variables ofClient, boolean http2) {
        URI url = Addresses.resolve(target, route.url(), ofClient);
        // An address from a server is a redirect by another name.
        boolean ledAway = Addresses.isServersChoice(route.url(), ofClient)
                && !Addresses.origin(url).equals(pageOrigin);
        if (ledAway) {
            checkSaved(url);
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(browserHeaders ? BROWSER : Map.of());
        // Netty writes one byte for each character.
        BiConsumer<String, Template> add = (name, value) ->
                headers.put(name, new String(value.render(ofClient).getBytes(UTF_8), ISO_8859_1));
        fileHeaders.forEach((name, value) -> {
            if (!ledAway || Redirects.isHarmless(name)) {
                add.accept(name, value);
            }
        });
        route.headers().forEach(add);
        return endpoint(url, http2, headers, false);
    }

    private void checkSaved(URI url) {
        if (!isNamed(Addresses.host(url))) {
            throw new LabException(
                    "a saved url leads to " + target.secrets().hide(Addresses.host(url))
                            + ", a host that the lab was not given; if it is yours, list it in the target file's redirect-hosts");
        }
        if (pageOrigin.startsWith("https:") && url.getScheme().equals("http")) {
            throw new LabException("a saved url leads from https to http, which browsers block");
        }
    }

    synchronized Endpoint endpoint(URI url, boolean http2, Map<String, String> headers, boolean leftOrigin) {
        HostAddresses found =
                addresses.computeIfAbsent(Addresses.host(url), name -> new HostAddresses(Addresses.lookUp(name)));
        boolean encrypted = url.getScheme().equals("https");
        Boolean wanted = wiring.tls();
        if (wanted != null && wanted != encrypted) {
            throw new LabException("the run has tls: " + wanted + ", but target " + target.name() + " has a route by "
                    + url.getScheme());
        }
        SslContext tls = encrypted ? tlsByHttp2.computeIfAbsent(http2, h2 -> TlsHandshake.context(target, h2)) : null;
        return new Endpoint(url, found, tls, http2, headers, leftOrigin);
    }
}
