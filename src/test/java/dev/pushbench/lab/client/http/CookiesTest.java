package dev.pushbench.lab.client.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CookiesTest {
    private long nanoTime;
    private final Cookies cookies = new Cookies(() -> nanoTime);

    private static Endpoint at(String url) {
        return new Endpoint(URI.create("http://" + url), new HostAddresses(List.of()), null, false, Map.of(), false);
    }

    private void set(String url, String... headers) {
        cookies.take(at(url), new DefaultHttpHeaders().add("Set-Cookie", List.of(headers)));
    }

    private String sentTo(String url) {
        HttpHeaders request = new DefaultHttpHeaders();
        cookies.addTo(at(url), request);
        return request.get("Cookie");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.test/x/y      | s=1                    | a.test/x/z       | s=1
            a.test/x/y      | s=1                    | a.test/z         |
            a.test/x        | s=1                    | A.test:81/z?q    | s=1
            a.test/         | s=1; Path=/x           | a.test/xy        |
            a.test/         | s=1; path=/x           | a.test/x/y       | s=1
            a.test/         | s=1                    | b.a.test/        |
            b.a.test/       | s=1; Domain=.A.test    | c.a.test/        | s=1
            a.test/         | s=1; Domain=b.test     | b.test/          |
            a.test/         | s=1; Domain=test       | b.test/          |
            127.0.0.1/      | s=1; Domain=0.0.1      | 127.0.0.1/       |
            a.test/         | s=1; Secure            | a.test/          |
            localhost/      | s=1; Secure; HttpOnly  | localhost/       | s=1
            a.test/         | s="a b"                | a.test/          | s="a b"
            a.test/         | s=a,b=c                | a.test/          | s=a,b=c
            a.test/         | =                      | a.test/          |
            a.test/         | s=1; Expires=Thu, 01 Jan 1970 00:00:01 GMT | a.test/ |
            """)
    void aCookieGoesWhereABrowserWouldSendIt(String from, String header, String to, String expected) {
        set(from, header);

        assertThat(sentTo(to)).isEqualTo(expected);
    }

    @Test
    void oneNameMayHaveSeveralPathsAndTheLongestComesFirst() {
        set("a.test/", "s=top", "s=old; Path=/wait", "s=shop; Path=/shop", "s=new; Path=/wait");
        assertThat(sentTo("a.test/wait")).isEqualTo("s=new; s=top");

        set("a.test/", "s=; Path=/wait; Max-Age=0");
        assertThat(sentTo("a.test/wait")).isEqualTo("s=top");
    }

    @Test
    void aCookieExpires() {
        set("a.test/", "s=1; Max-Age=2", "t=2");
        assertThat(sentTo("a.test/")).isEqualTo("s=1; t=2");

        nanoTime += 2_000_000_000L;
        assertThat(sentTo("a.test/")).isEqualTo("t=2");
    }

    @Test
    void theJarIsBounded() {
        IntStream.range(0, 200).forEach(n -> set("a.test/", "c" + n + "=1", "big=" + "x".repeat(5000)));

        assertThat(sentTo("a.test/").split("; ", -1))
                .hasSize(Cookies.MOST_COOKIES)
                .endsWith("c199=1");
    }
}
