package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Addresses;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** No Location leads anywhere but to a plain http or https address, and no Set-Cookie reaches another site. */
public final class ResponseHeadersFuzz {

    private ResponseHeadersFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String value = new String(input, ISO_8859_1);
        Addresses.follow("http://a.test/b/c?d", value).ifPresent(url -> {
            assertThat(url.getScheme()).isIn("http", "https");
            assertThat(url.getRawAuthority()).doesNotContain("@");
            assertThat(at(url).pathAndQuery).matches("/[!-~]*");
        });
        // Netty's decoder refuses a header with these.
        String header = value.replaceAll("[\\x00-\\x08\\x0a-\\x1f\\x7f]", "").strip();
        Cookies cookies = new Cookies();
        cookies.take(at(URI.create("http://a.test/")), new DefaultHttpHeaders().add("Set-Cookie", header));
        HttpHeaders request = new DefaultHttpHeaders();
        cookies.addTo(at(URI.create("http://b.test/")), request);
        assertThat(request.isEmpty()).isTrue();
        cookies.addTo(at(URI.create("http://a.test/")), request);
    }

    private static Endpoint at(URI url) {
        return new Endpoint(url, new HostAddresses(List.of()), null, false, Map.of(), false);
    }
}
