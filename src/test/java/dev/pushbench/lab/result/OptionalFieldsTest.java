package dev.pushbench.lab.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.report.console.ResultTable;
import dev.pushbench.lab.report.export.ReportFiles;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionalFieldsTest {
    @Test
    void aResultWithoutTargetsOrRecoveriesOpens(@TempDir Path folder) throws URISyntaxException {
        Result result = ResultFile.read(
                Path.of(getClass().getResource("format-1-minimal.json").toURI()));

        assertThat(result.plan().targets()).isNull();
        assertThat(result.runs().get(0).recovery()).isNull();
        assertThat(result.runs().get(0).delivery().received()).isEqualTo(10);
        assertThat(ResultTable.lines(result)).anyMatch(line -> line.matches(" +ws +2 .*pass"));
        assertThat(ReportFiles.write(result, folder)).content().contains("All 10 expected messages arrived");
    }
}
