package dev.pushbench.dsl;

import static dev.pushbench.gatling.PushProtocol.pushbench;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.global;
import static io.gatling.javaapi.core.CoreDsl.jsonPath;
import static io.gatling.javaapi.core.CoreDsl.regex;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;

import dev.pushbench.gatling.PushProtocol;
import dev.pushbench.gatling.PushProtocolBuilder;
import dev.pushbench.lab.LoginServer;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Simulation;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.IntStream;

/** Four protocols side by side, for {@link DslIT}. It stands outside their package, as a user's simulation does. */
public final class MixedSimulation extends Simulation {
    public MixedSimulation() {
        String logins = System.getProperty("logins");
        PushProtocol cookie =
                named("cookie").target("form.yaml").url(logins).transport("sse").build();
        PushProtocol token = named("token")
                .target("bearer.yaml")
                .url(logins)
                .transport("sse")
                .header("Authorization", "Bearer #{token}")
                .build();
        PushProtocol lossy = named("lossy")
                .url(System.getProperty("lossy"))
                .set("drain", "2s")
                .build();
        PushProtocol idle = named("idle").url(System.getProperty("lossy")).build();

        ChainBuilder csrf = exec(
                http("form").get("/login").check(regex("value=\"([^\"]+)\"").saveAs("csrf")));
        ChainBuilder signIn = csrf.exec(http("sign in")
                .post("/login")
                .formParam("_csrf", "#{csrf}")
                .formParam("password", LoginServer.PASSWORD)
                .check(regex("value=\"([^\"]+)\"").saveAs("csrf")));
        ChainBuilder getToken = exec(http("token")
                .post("/oauth/token")
                .formParam("grant_type", "client_credentials")
                .formParam("client_secret", LoginServer.CLIENT_SECRET)
                .check(jsonPath("$.access_token").saveAs("token")));

        setUp(
                        cookie.audit(talk("cookie", signIn, cookie)),
                        token.audit(scenario("earlier")
                                .exec(session -> session)
                                .injectOpen(atOnceUsers(1))
                                .andThen(talk("token", getToken, token))),
                        lossy.audit(talk("lossy", exec(session -> session), lossy)),
                        idle.audit(scenario("idle")
                                .exec(idle.subscribe("#{absent}"))
                                .exitHereIfFailed()
                                .exec(http("unreached").get("/home"))
                                .injectOpen(atOnceUsers(1))))
                .protocols(http.baseUrl(logins))
                .assertions(
                        cookie.flawless(),
                        token.flawless(),
                        token.lost().is(0L),
                        lossy.flawless(),
                        lossy.lost().is(0L),
                        lossy.duplicated().is(0L),
                        lossy.reordered().is(0L),
                        lossy.latency().max().gte(300),
                        lossy.latency().percentile(99.9).is(-1),
                        idle.flawless(),
                        idle.lost().is(0L),
                        details("unreached").allRequests().count().is(1L),
                        global().allRequests().count().is(0L));
    }

    private static PushProtocolBuilder named(String name) {
        return pushbench().name(name).subscribesWithin(Duration.ZERO).set("objective", "p99=1m");
    }

    /** Three users, each with a room of its own. */
    private static PopulationBuilder talk(String name, ChainBuilder login, PushProtocol push) {
        Iterator<Map<String, Object>> rooms = IntStream.range(0, 3)
                .mapToObj(room -> Map.<String, Object>of("room", name + room))
                .iterator();
        return scenario(name)
                .feed(rooms)
                .exec(
                        login,
                        push.subscribe("#{room}"),
                        push.publish("#{room}"),
                        push.publish("#{room}").rate(40).during(Duration.ofMillis(500)),
                        push.leave())
                .injectOpen(atOnceUsers(3));
    }
}
