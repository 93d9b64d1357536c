package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.handler.ssl.SslContext;
import java.net.URI;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.apiguardian.api.API;

/** A server as the clients of one run see it. */
public final class Site {
    /** Brings a poll's request to about the 280 bytes that a browser's takes. */
    private static final Map<String, String> BROWSER = Map.of(
            "User-Agent", "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/128.0",
            "Accept", "*/*",
            "Accept-Language", "en-US,en;q=0.5",
            "Accept-Encoding", "identity",
            "Connection", "keep-alive",
            "Cache-Control", "no-cache");

    final Target target;
    final Variables variables;
    final Terms terms;
    final InputBudget budget;

    /** The clients act as a page that was served from the target's url. */
    final String pageOrigin;

    private final String run;
    private final String host;
    private final Map<String, HostAddresses> addresses = new HashMap<>();
    private final Map<Boolean, SslContext> tlsByHttp2 = new HashMap<>();
    private final Agreements agreements = new Agreements();

    /** The variables are the server's. Each site makes up a run of its own, so that its topics are new. */
    public Site(Target target, Variables variables, Terms terms) {
        this(target, variables, terms, InputBudget.ofThisProcess());
    }

    Site(Target target, Variables variables, Terms terms, InputBudget budget) {
        this(
                target,
                variables,
                terms,
                budget,
                "pb" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()));
    }

    private Site(Target target, Variables variables, Terms terms, InputBudget budget, String run) {
        this.run = run;
        URI base = Addresses.base(target, variables);
        this.host = Addresses.host(base);
        this.pageOrigin = Addresses.origin(base);
        this.budget = budget;
        this.target = target;
        this.variables = variables.with(Variables.RUN, run);
        this.terms = terms;
    }

    /** It has the same topics, and its own record of what was negotiated. */
    @API(status = API.Status.INTERNAL)
    public Site forAnotherShard() {
        return new Site(target, variables, terms, budget, run);
    }

    public String topic(int number) {
        return run + "-" + number;
    }

    public Protocol protocol() {
        return target.protocol();
    }

    public Agreements agreements() {
        return agreements;
    }

    /** Says so if clients were dropped for want of the generator's memory, and by no known fault of the server. */
    @API(status = API.Status.INTERNAL)
    public Optional<String> memoryShortage() {
        return budget.shortage();
    }

    /** Whether the user has named the host as one that redirects may lead to. */
    boolean isNamed(String other) {
        return other.equals(host) || target.redirectHosts().contains(other);
    }

    Endpoint endpoint(Protocol.Route route, Variables ofClient) {
        return endpoint(route, ofClient, terms.wiring().http2());
    }

    /** A WebSocket opens over HTTP/1.1 in every run. */
    Endpoint socketEndpoint(Protocol.Route route, Variables ofClient) {
        return endpoint(route, ofClient, false);
    }

    private Endpoint endpoint(Protocol.Route route, Variables ofClient, boolean http2) {
        URI url = Addresses.resolve(target, route.url(), ofClient);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(terms.browserHeaders() ? BROWSER : Map.of());
        // Netty writes one byte for each character.
        BiConsumer<String, Template> add = (name, value) ->
                headers.put(name, new String(value.render(ofClient).getBytes(UTF_8), ISO_8859_1));
        target.headers().forEach(add);
        route.headers().forEach(add);
        return endpoint(url, http2, headers, false);
    }

    synchronized Endpoint endpoint(URI url, boolean http2, Map<String, String> headers, boolean leftOrigin) {
        HostAddresses found =
                addresses.computeIfAbsent(Addresses.host(url), name -> new HostAddresses(Addresses.lookUp(name)));
        boolean encrypted = url.getScheme().equals("https");
        Boolean wanted = terms.wiring().tls();
        if (wanted != null && wanted != encrypted) {
            throw new LabException("the run has tls: " + wanted + ", but target " + target.name() + " has a route by "
                    + url.getScheme());
        }
        SslContext tls = encrypted ? tlsByHttp2.computeIfAbsent(http2, h2 -> TlsOpening.context(target, h2)) : null;
        return new Endpoint(url, found, tls, http2, headers, leftOrigin);
    }
}
