package dev.pushbench.lab.client.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.RawConnection.Request;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.targetfile.Addresses;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectsTest extends ClientFixture {
    private static final String CREDENTIALS = "headers: {Authorization: Bearer s3cret, X-Team: blue, Cookie: own=1}";

    private static Request redirect(RawConnection connection, int status, String location) throws IOException {
        Request request = connection.request();
        connection.reply(status, "", "Location: " + location, "Set-Cookie: given=2; Path=/");
        return request;
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void aStreamAndAPollFollowWithinTheirOriginWithAllTheyHad(int status) throws IOException {
        target("", CREDENTIALS);
        subscribe(Transport.SSE);
        redirect(accept(), status, "moved?x=1#part");
        Request stream = accept().stream();
        expect("open");
        subscribe(Transport.LONG_POLL);
        RawConnection kept = accept();
        redirect(kept, status, "/moved?x=1");
        Request poll = kept.request();
        kept.reply(200, "a");

        expect("a", "open");
        assertThat(kept.request().line()).isEqualTo("GET /wait");
        assertThat(stream.headers()).containsEntry("accept", "text/event-stream");
        assertThat(List.of(stream, poll)).allSatisfy(request -> {
            assertThat(request.line()).isEqualTo("GET /moved?x=1");
            assertThat(request.headers())
                    .containsEntry("authorization", "Bearer s3cret")
                    .containsEntry("cookie", "own=1; given=2");
        });
    }

    @ParameterizedTest
    @CsvSource({"302, GET /next, ''", "303, GET /next, ''", "307, POST /next, hello", "308, POST /next, hello"})
    void aPublishKeepsItsBodyWhereABrowserWould(int status, String line, String body) throws IOException {
        target("");
        publish(publisher(), "hello", 0);
        RawConnection connection = accept();
        redirect(connection, status, "/next");
        Request next = connection.request();
        connection.reply(200, "");

        expect("acknowledged 0");
        assertThat(List.of(next.line(), next.body())).containsExactly(line, body);
        assertThat(next.headers().containsKey("content-type")).isEqualTo(!body.isEmpty());
    }

    @Test
    void aRedirectThatTheFileCallsSuccessIsNotFollowed() throws IOException {
        target("", "publish: {http: {url: /publish, status: 302}}");
        publish(publisher(), "hello", 0);
        redirect(accept(), 302, "/next");

        expect("acknowledged 0");
    }

    @ParameterizedTest
    @CsvSource({"SSE, 127.0.0.1", "LONG_POLL, 127.0.0.1", "SSE, localhost"})
    void noCredentialLeavesItsOriginOrComesBack(Transport transport, String host) throws IOException {
        ServerSocket other = listen();
        target("headers=browser", CREDENTIALS, "redirect-hosts: LocalHost");
        subscribe(transport);
        RawConnection first = accept();
        redirect(first, 307, "//" + host + ":" + other.getLocalPort() + "/away");
        RawConnection second = accept(other);
        Request away = second.request();
        second.reply(307, "", "Location: http://127.0.0.1:" + server.getLocalPort() + "/back");
        Request back = (transport == Transport.SSE ? accept() : first).request();

        assertThat(away.headers())
                .doesNotContainKeys("authorization", "x-team", "cookie")
                .containsKeys("user-agent", "origin")
                .containsEntry("host", host + ":" + other.getLocalPort());
        assertThat(back.headers()).doesNotContainKeys("authorization", "x-team");
    }

    @Test
    void aBodyWithASecretDoesNotLeaveItsOrigin() throws IOException {
        target("", "publish: {http: {url: /publish, json: {token: s3cret, text: '${message}'}}}");
        publish(publisher(), "hello", 0);
        redirect(accept(), 307, "http://127.0.0.1:" + listen().getLocalPort());

        assertThat(next()).contains("another origin, and the request's body holds a secret");
    }

    @ParameterizedTest
    @CsvSource({
        "SSE, http://localhost:PORT/, 'localhost, a host that the lab was not given'",
        "LONG_POLL, http://localhost:PORT/, 'localhost, a host that the lab was not given'",
        "SSE, ftp://127.0.0.1:PORT/, other than an http or https address",
        "LONG_POLL, http://me:pw@127.0.0.1:PORT/, with no user in it",
        "WS, /moved?ticket=1, 'it redirects to /moved, and a browser follows no redirect of a WebSocket'"
    })
    void aRedirectThatIsNotFollowedSaysWhy(Transport transport, String location, String cause) throws IOException {
        target("");
        subscribe(transport);
        redirect(accept(), 302, location.replace("PORT", "" + server.getLocalPort()));

        assertThat(next()).startsWith("failed: ").contains(cause);
        assertThat(traffic.counts().opened()).isOne();
    }

    @Test
    void aLoopEnds() throws IOException {
        target("");
        subscribe(Transport.LONG_POLL);
        RawConnection connection = accept();
        for (int i = 0; i <= 20; i++) {
            redirect(connection, 302, "/wait");
        }

        expect("failed: the server redirected more than 20 times");
    }

    /** The examples are those of RFC 3986, section 5.4. */
    @ParameterizedTest
    @CsvSource({
        "g, http://a_1/b/c/g",
        "../g, http://a_1/b/g",
        "/g, http://a_1/g",
        "//g, http://g",
        "?y, http://a_1/b/c/d;p?y",
        "g?y#s, http://a_1/b/c/g?y",
        "'', http://a_1/b/c/d;p?q",
        "HTTPS://g/a b, https://g/a%20b"
    })
    void aLocationIsResolvedAgainstTheRequest(String location, URI expected) {
        assertThat(Addresses.follow("http://a_1/b/c/d;p?q", location)).hasValue(expected);
    }
}
