package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A checked target file.
 *
 * @param digest changes whenever the file does
 * @param url what relative routes start with
 * @param headers sent with every request of a client
 * @param certificates the authorities to trust in place of the JVM's
 * @param redirectHosts other hosts than that of the url to which clients may be redirected, in lower case
 * @param before the requests that a client makes before it connects
 * @param origin what it was read from; null if it was not read
 */
public record Target(
        String name,
        String digest,
        @Nullable String version,
        @Nullable String history,
        Template url,
        Map<String, Template> headers,
        @Nullable Path certificates,
        Protocol protocol,
        Deployment deployment,
        Users users,
        Secrets secrets,
        Set<String> redirectHosts,
        List<BeforeStep> before,
        @Nullable Origin origin) {

    /**
     * The text of a target file, and what else it was read with.
     *
     * @param clientEnvironment the variables that its clients need
     * @param environment all that it names
     */
    @API(status = INTERNAL)
    public record Origin(
            String text,
            Map<String, String> clientEnvironment,
            Map<String, String> environment,
            @Nullable Path users) {
        @Override
        public String toString() {
            return "a target file's text";
        }
    }

    /** A target that names no hosts for redirects. */
    public Target(
            String name,
            String digest,
            @Nullable String version,
            @Nullable String history,
            Template url,
            Map<String, Template> headers,
            @Nullable Path certificates,
            Protocol protocol,
            Deployment deployment,
            Users users,
            Secrets secrets) {
        this(
                name,
                digest,
                version,
                history,
                url,
                headers,
                certificates,
                protocol,
                deployment,
                users,
                secrets,
                Set.of(),
                List.of(),
                null);
    }

    public boolean isEncrypted() {
        return Addresses.base(this, port -> "1").getScheme().equals("https");
    }

    public Target trusting(@Nullable Path authorities) {
        return new Target(
                name,
                digest,
                version,
                history,
                url,
                headers,
                authorities,
                protocol,
                deployment,
                users,
                secrets,
                redirectHosts,
                before,
                origin);
    }

    /** For clients that bring secrets of their own. Each further header takes the session variable that it names. */
    @API(status = INTERNAL)
    public Target forSessions(Map<String, String> further) {
        Map<String, Template> all = new LinkedHashMap<>(headers);
        further.forEach((header, variable) -> {
            all.keySet().removeIf(header::equalsIgnoreCase);
            all.put(
                    header,
                    new Template(List.of(new Template.Piece(Variables.SESSION + variable, Template.Encoding.PLAIN))));
        });
        return new Target(
                name,
                digest,
                version,
                history,
                url,
                all,
                certificates,
                protocol,
                deployment,
                users,
                secrets.growing(),
                redirectHosts,
                before,
                origin);
    }

    @Override
    public String toString() {
        return name;
    }
}
