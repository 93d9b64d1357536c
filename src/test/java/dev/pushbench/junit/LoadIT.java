package dev.pushbench.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A target file's own command. */
@Timeout(120)
class LoadIT {
    @Test
    void aServerThatTheTargetStartsIsMeasuredAndEnded(@TempDir Path folder) {
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
        Audit audit = Load.on(Target.of(Path.of("gatling/targets/spring-stomp/target.yaml")))
                .with(Traffic.chat().over(Transport.SOCKJS).clients(3).lasting(Duration.ofSeconds(1)))
                .reportTo(folder)
                .run()
                .assertPassed();

        assertThat(audit.delivery().received()).isEqualTo(18);
        assertThat(audit.runs().get(0).server().residentBytes()).isPositive();
        assertThat(ProcessHandle.current().descendants()).isSubsetOf(before);
    }
}
