package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TextFile;
import dev.pushbench.lab.plan.YamlFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/**
 * A target as its clients need it on another machine. Reading it there opens none of that machine's files, uses none of
 * its environment, and leaves out the server's commands.
 *
 * @param ports the values of the variables for ports
 * @param users the text of that file
 * @param certificates the text of that file
 */
@API(status = INTERNAL)
public record PortableTarget(
        String name,
        String text,
        Map<String, String> environment,
        String url,
        Map<String, String> ports,
        @Nullable String users,
        @Nullable String certificates) {

    private static final int MOST_CERTIFICATE_KILOBYTES = 4096;

    /** The variables are the server's. */
    public static PortableTarget of(Target target, Variables variables) {
        Target.Origin origin = requireNonNull(target.origin());
        return new PortableTarget(
                target.name(),
                origin.text(),
                origin.clientEnvironment(),
                Addresses.base(target, variables).toString(),
                target.deployment().ports().stream().collect(Collectors.toMap(port -> port, variables::get)),
                origin.users() == null ? null : Users.text(origin.users()),
                target.certificates() == null
                        ? null
                        : TextFile.read(target.certificates(), MOST_CERTIFICATE_KILOBYTES));
    }

    public Variables variables() {
        return name -> requireNonNull(ports.get(name), name);
    }

    /** The certificates, if it has any, are written to the file, which must stay while the target is used. */
    public Target open(Path certificateFile) throws IOException {
        if (certificates != null) {
            Files.writeString(certificateFile, certificates);
        }
        TargetFile.Surroundings none = new TargetFile.Surroundings() {
            @Override
            public Path file(Node node) {
                return Path.of(name);
            }

            @Override
            public Users users(Path file) {
                return Users.parse(file, requireNonNull(users));
            }

            @Override
            public Deployment deployment(TemplateReader templates, Section top) {
                return Deployment.none(Path.of(""));
            }
        };
        return TargetFile.read(name, text, new YamlFile(name, text), environment, URI.create(url), none)
                .trusting(certificates == null ? null : certificateFile);
    }

    @Override
    public String toString() {
        return name;
    }
}
