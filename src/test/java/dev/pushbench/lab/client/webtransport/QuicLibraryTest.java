package dev.pushbench.lab.client.webtransport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuicLibraryTest {
    /** Runs in a class loader of its own. */
    public static final class Lab implements Supplier<List<String>> {
        @Override
        public List<String> get() {
            return Stream.of("ws", "webtransport")
                    .map(TransportRegistry::named)
                    .filter(TargetFile.ownProtocol(false)::offers)
                    .map(transport -> transport.obstacle().orElse("runs"))
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource({"netty-codec-native-quic,native QUIC library", "netty-codec-(.*quic|http3),pushbench-test leaves out"})
    void withoutItTheRestWorksAndWebTransportSaysWhy(String jars, String cause)
            throws IOException, ReflectiveOperationException {
        List<URL> kept = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!Path.of(entry).getFileName().toString().matches(jars + ".*")) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }

        try (URLClassLoader loader =
                new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Supplier<?> lab = (Supplier<?>)
                    loader.loadClass(Lab.class.getName()).getConstructor().newInstance();
            List<?> answers = (List<?>) lab.get();

            assertThat(answers.get(0)).isEqualTo("runs");
            assertThat(answers.get(1)).asString().contains(cause);
        }
    }
}
