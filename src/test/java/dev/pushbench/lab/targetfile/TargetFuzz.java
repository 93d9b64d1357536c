package dev.pushbench.lab.targetfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The input is a target file, a form feed, and its users.csv. They give a target, or are refused with a cause. */
public final class TargetFuzz {

    /** A zip that is never written, so that whatever file the input names, it is none of this machine's. */
    private static FileSystem memory;

    private TargetFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        String[] files = new String(input, ISO_8859_1).split("\f", 2);
        if (memory == null) {
            memory = FileSystems.newFileSystem(Path.of("target/fuzzed.zip"), Map.of("create", "true"));
        }
        try {
            Files.writeString(memory.getPath("users.csv"), files[files.length - 1], ISO_8859_1);
            Path file = Files.writeString(memory.getPath("fuzzed.yaml"), files[0].replace("~/", "/"), ISO_8859_1);
            Target target = TargetFile.read(file, Map.of("KEY", "secret"));
            Variables client = target.users().forClient(3, name -> "1");
            target.headers()
                    .values()
                    .forEach(header -> assertThat(header.render(client)).doesNotContain("\n"));
        } catch (LabException refusal) {
            assertThat(refusal.getMessage()).isNotBlank();
        }
    }
}
