package dev.pushbench.lab.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.report.export.ReportFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The fixtures are real results. Add one for each new format, and never change an old one. */
class ResultFileTest {
    private static final Path FORMAT_1 = fixture(1);

    @TempDir
    Path folder;

    private static Path fixture(int format) {
        return Path.of("src/test/resources/results/format-" + format + ".json");
    }

    @Test
    void aResultOfEveryFormatOpensToAReport() {
        for (int format = 1; format <= Result.FORMAT; format++) {
            assertThat(ReportFiles.write(ResultFile.read(fixture(format)), folder))
                    .content()
                    .contains("Delivery audit");
        }
    }

    @Test
    void nothingOfFormatOneIsLostInReading() {
        JsonMapper json = new JsonMapper();

        ResultFile.write(folder, ResultFile.read(FORMAT_1));

        assertThat(json.readTree(folder.resolve(ResultFile.NAME))).isEqualTo(json.readTree(FORMAT_1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "format" : 1 | "format" : 99 | has format 99, which needs a newer pushbench
            "verdict"    | "ruling"      | is damaged: the field 'verdict' is missing
            "runs" : [   | "runs" : [ [  | cannot read
            "runs" : [   | "runs" : [ 7, | is damaged: the field 'id' is missing
            "runs" : [   | "runs" : [ null, | is damaged: the field 'id' is missing
            """)
    void aFileThatCannotBeReadGetsOneLine(String original, String changed, String message) throws IOException {
        Files.writeString(
                folder.resolve(ResultFile.NAME), Files.readString(FORMAT_1).replace(original, changed));

        assertThatThrownBy(() -> ResultFile.read(folder))
                .isInstanceOf(LabException.class)
                .hasMessageContaining(message);
    }
}
