package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.http.Endpoints;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HandshakeLog;
import dev.pushbench.lab.client.login.SiteLogins;
import dev.pushbench.lab.client.login.StepLog;
import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Variables;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.apiguardian.api.API;

/** A server as the clients of one run see it. */
public final class Site {
    final Target target;
    final Variables variables;
    final ClientOptions options;
    final InputBudget budget;
    final Endpoints endpoints;
    final ErrorText errors;
    final SiteLogins logins;

    private final String run;
    private final HandshakeLog handshakes;
    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();

    /** The variables are the server's. Each site makes up a run of its own, so that its topics are new. */
    public Site(Target target, Variables variables, ClientOptions options) {
        this(target, variables, options, InputBudget.ofThisProcess());
    }

    /** @deprecated use {@link #Site(Target, Variables, ClientOptions)} */
    @Deprecated
    public Site(Target target, Variables variables, Terms terms) {
        this(target, variables, terms.options());
    }

    Site(Target target, Variables variables, ClientOptions options, InputBudget budget) {
        this(
                target,
                variables,
                options,
                budget,
                "pb" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()),
                new SiteLogins(target),
                new HandshakeLog());
    }

    private Site(
            Target target,
            Variables variables,
            ClientOptions options,
            InputBudget budget,
            String run,
            SiteLogins logins,
            HandshakeLog handshakes) {
        this.handshakes = handshakes;
        this.logins = logins;
        this.run = run;
        this.target = target;
        this.variables = variables.with(Variables.RUN, run);
        this.options = options;
        this.budget = budget;
        this.endpoints = new Endpoints(target, variables, options.wiring(), options.browserHeaders());
        this.errors = new ErrorText(target);
    }

    /** For a worker, whose run has that name. */
    @API(status = INTERNAL)
    public Site named(String other) {
        return new Site(target, variables, options, budget, other, logins, handshakes);
    }

    /** What its topics begin with. */
    @API(status = INTERNAL)
    public String name() {
        return run;
    }

    /** It has the same topics, and its own record of what was negotiated. */
    @API(status = INTERNAL)
    public Site forAnotherShard() {
        return new Site(target, variables, options, budget, run, logins.forAnotherShard(), new HandshakeLog());
    }

    /** For clients of the same shard that behave in another way. */
    public Site with(ClientOptions others) {
        return others.equals(options) ? this : new Site(target, variables, others, budget, run, logins, handshakes);
    }

    public String topic(int number) {
        return run + "-" + number;
    }

    public ClientOptions options() {
        return options;
    }

    public Protocol protocol() {
        return target.protocol();
    }

    @API(status = INTERNAL)
    public Events events() {
        return requireNonNullElse(protocol().events(), Events.PLAIN);
    }

    @API(status = INTERNAL)
    public Secrets secrets() {
        return target.secrets();
    }

    /** What a transport keeps for all the site's clients, which is made for the first that asks. Any thread may ask. */
    @API(status = INTERNAL)
    public <T> T shared(Class<T> type, Function<Target, T> factory) {
        return type.cast(shared.computeIfAbsent(type, unused -> factory.apply(target)));
    }

    public HandshakeLog handshakes() {
        return handshakes;
    }

    /** The times of the {@code before} steps. */
    @API(status = INTERNAL)
    public StepLog steps() {
        return logins.log();
    }

    /** @deprecated use {@link #handshakes} */
    @Deprecated
    public Agreements agreements() {
        return new Agreements(handshakes);
    }

    /** Says so if clients were dropped for want of the generator's memory, and by no known fault of the server. */
    @API(status = INTERNAL)
    public Optional<String> memoryShortage() {
        return budget.shortage();
    }
}
