package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Turns a target's routes into addresses to connect to. */
public final class Addresses {
    private static final Pattern ABSOLUTE = Pattern.compile("(?is)(?:http|ws)(s?)://([^/?]*)(.*)");
    private static final Pattern UNFIT = Pattern.compile("[^\\w!$&'()*+,./:;=?@~%-]+|%(?!\\p{XDigit}{2})");

    private Addresses() {}

    public static URI base(Target target, Variables variables) {
        return resolve(target, Template.literal(""), variables);
    }

    /** An http or https URL, also for a WebSocket. */
    public static URI resolve(Target target, Template route, Variables variables) {
        String text = route.render(variables);
        Matcher url = ABSOLUTE.matcher(text);
        if (!url.matches()) {
            String base = target.url().render(variables).strip().replaceFirst("/+$", "");
            url = ABSOLUTE.matcher(base + (text.isEmpty() || text.startsWith("/") ? "" : "/") + text);
        }
        try {
            if (url.matches()) {
                String rest =
                        UNFIT.matcher(url.group(3)).replaceAll(unfit -> Template.Encoding.URL.apply(unfit.group()));
                URI address = new URI((url.group(1).isEmpty() ? "http://" : "https://") + url.group(2) + rest);
                if (address.getHost() != null && address.getPort() <= 65_535 && address.getRawUserInfo() == null) {
                    return address;
                }
            }
        } catch (URISyntaxException quotesTheAddress) {
            // Reported below, without what may be a secret.
        }
        throw new LabException("target " + target.name() + ": a url has no valid host and port");
    }

    public static InetSocketAddress socketAddress(URI url) {
        int usual = url.getScheme().equals("https") ? 443 : 80;
        return new InetSocketAddress(url.getHost(), url.getPort() < 0 ? usual : url.getPort());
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
