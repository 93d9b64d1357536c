package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManagerFactory;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Turns a target's routes into addresses to connect to. */
public final class Addresses {
    private static final Pattern ABSOLUTE = Pattern.compile("(?is)(?:http|ws)(s?)://([^/?]*)(.*)");
    private static final Pattern PAST_AUTHORITY = Pattern.compile("(?s)(?:\\w+://[^/?]+)?[/?].*");
    private static final Pattern UNFIT = Pattern.compile("[^\\w!$&'()*+,./:;=?@~%-]+|%(?!\\p{XDigit}{2})");

    /** Browsers take an underscore in a name, and {@link URI} then knows neither host nor port. */
    private static final Pattern AUTHORITY = Pattern.compile("(?:([\\w.-]+)|\\[([^\\]]+)])(?::(\\d{0,5}))?");

    private Addresses() {}

    public static URI base(Target target, Variables variables) {
        return resolve(target, Template.literal(""), variables);
    }

    /** An http or https URL, also for a WebSocket. */
    public static URI resolve(Target target, Template route, Variables variables) {
        String text = route.render(variables);
        Matcher url = ABSOLUTE.matcher(text);
        if (text.startsWith("/")
                && route.usesSaved()
                && route.beforeSaved(variables).isEmpty()) {
            // A server's own paths start at its root, and not at the path of the target's url.
            url = ABSOLUTE.matcher(follow(base(target, variables).toString(), text)
                    .map(URI::toString)
                    .orElse(""));
        } else if (!url.matches()) {
            String base = target.url().render(variables).strip().replaceFirst("/+$", "");
            url = ABSOLUTE.matcher(base + (text.isEmpty() || text.startsWith("/") ? "" : "/") + text);
        }
        // The message leaves out the address, which may hold a secret.
        return parse(url.matches() ? url.group() : "")
                .orElseThrow(() -> new LabException("target " + target.name() + ": a url has no valid host and port"));
    }

    /** Whether a saved value, and so a server, may have a say in the route's scheme, host or port. */
    @API(status = API.Status.INTERNAL)
    public static boolean isServersChoice(Template route, Variables variables) {
        return route.usesSaved()
                && !PAST_AUTHORITY.matcher(route.beforeSaved(variables)).matches();
    }

    private static Optional<URI> parse(String text) {
        Matcher url = ABSOLUTE.matcher(text);
        if (!url.matches() || !AUTHORITY.matcher(url.group(2)).matches()) {
            return Optional.empty();
        }
        try {
            URI address = new URI((url.group(1).isEmpty() ? "http://" : "https://") + url.group(2) + fit(url.group(3)));
            return port(address) <= 65_535 ? Optional.of(address) : Optional.empty();
        } catch (URISyntaxException unfitAddress) {
            return Optional.empty();
        }
    }

    static String fit(String pathAndQuery) {
        return UNFIT.matcher(pathAndQuery).replaceAll(unfit -> Template.Encoding.URL.apply(unfit.group()));
    }

    /** Where a redirect from a URL leads; empty unless that is an http or https URL with no user in it. */
    @API(status = API.Status.INTERNAL)
    public static Optional<URI> follow(String from, String location) {
        String reference = location.strip().split("#", 2)[0];
        if (reference.startsWith("//")) {
            return parse(from.substring(0, from.indexOf("//")) + reference);
        }
        if (reference.matches("(?s)[a-zA-Z][a-zA-Z\\d+.-]*:.*")) {
            return reference.regionMatches(true, 0, "http", 0, 4) ? parse(reference) : Optional.empty();
        }
        // URI resolves by an older standard, which loses the last segment before a bare query.
        if (reference.isEmpty() || reference.startsWith("?")) {
            return parse(reference.isEmpty() ? from : from.split("\\?", 2)[0] + reference);
        }
        return parse(from)
                .flatMap(base -> parse(base.resolve((reference.startsWith("/") ? "" : "./") + fit(reference))
                        .toString()));
    }

    /** In lower case, and without the brackets of an IPv6 address. */
    @API(status = API.Status.INTERNAL)
    public static String host(URI url) {
        Matcher authority = authority(url);
        return authority.group(authority.group(1) == null ? 2 : 1).toLowerCase(Locale.ROOT);
    }

    @API(status = API.Status.INTERNAL)
    public static int port(URI url) {
        String port = authority(url).group(3);
        return port == null || port.isEmpty() ? usualPort(url) : Integer.parseInt(port);
    }

    /** As a browser writes it in {@code Origin}. */
    @API(status = API.Status.INTERNAL)
    public static String origin(URI url) {
        String host = host(url);
        int port = port(url);
        return url.getScheme() + "://" + (host.contains(":") ? "[" + host + "]" : host)
                + (port == usualPort(url) ? "" : ":" + port);
    }

    private static int usualPort(URI url) {
        return url.getScheme().equals("https") ? 443 : 80;
    }

    private static Matcher authority(URI url) {
        Matcher authority =
                AUTHORITY.matcher(String.valueOf(url.getRawAuthority()).replaceFirst(".*@", ""));
        if (url.getRawAuthority() == null || !authority.matches()) {
            throw new LabException("a url has no valid host and port");
        }
        return authority;
    }

    /** The host's first address. */
    public static InetSocketAddress socketAddress(URI url) {
        return new InetSocketAddress(host(url), port(url));
    }

    /** Every address of the host, or an unresolved one if it is unknown. */
    @API(status = API.Status.INTERNAL)
    public static List<InetSocketAddress> socketAddresses(URI url) {
        List<InetAddress> all = lookUp(host(url));
        return all.isEmpty()
                ? List.of(InetSocketAddress.createUnresolved(host(url), port(url)))
                : all.stream()
                        .map(address -> new InetSocketAddress(address, port(url)))
                        .toList();
    }

    /** Empty if the host is unknown. */
    @API(status = API.Status.INTERNAL)
    public static List<InetAddress> lookUp(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException unknown) {
            return List.of();
        }
    }

    /** Null where the JVM's own authorities apply. */
    public static @Nullable TrustManagerFactory trust(Target target) {
        Path file = target.certificates();
        return file == null ? null : trust(file);
    }

    /** Trusts the certificates in a PEM file, and no others. */
    public static TrustManagerFactory trust(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new CertificateException("there is none");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            return trust;
        } catch (IOException | GeneralSecurityException e) {
            throw new LabException(file + ": expected certificates in PEM form", e);
        }
    }
}
