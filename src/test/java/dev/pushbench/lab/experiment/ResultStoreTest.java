package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.run.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultStoreTest {
    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();

    private ResultStore open(String... words) {
        Options options = Specs.options(words).with(Options.OUT, folder.toString());
        return ResultStore.open(folder, Planner.plan(options).info(), CommandLines.of(options), notices::add);
    }

    private ResultStore withOneRun(String... words) {
        ResultStore store = open(words);
        store.update(
                result -> result.withRun(Results.unmeasured(Specs.plan().runs().get(0), "no luck")));
        return store;
    }

    @Test
    void anUnfinishedPlanIsTakenUpAgain() {
        Result stored = withOneRun().result();

        assertThat(open().result()).isEqualTo(stored);
        assertThat(notices).noneMatch(notice -> notice.contains("kept as"));
    }

    @Test
    void aFolderIsDiscardedOnlyIfNothingButTheResultIsInIt() throws IOException {
        ResultStore store = open();
        Path log = Files.createFile(folder.resolve("server.log"));
        store.discardIfBlank();
        assertThat(log).exists();

        Files.delete(log);
        store.discardIfBlank();
        assertThat(folder).doesNotExist();
    }

    @Test
    void aResumedPlanTakesItsNewAudience() {
        Result stored = withOneRun("repeats=2").result();

        Result resumed = open("repeats=2", "audience=5000").result();

        assertThat(resumed.runs()).isEqualTo(stored.runs());
        assertThat(resumed.plan().audience()).isEqualTo(5000);
        assertThat(resumed.command()).contains("5000");
    }

    @ParameterizedTest
    @CsvSource({"clients=5, false, is of another plan", "clients=100, true, is finished"})
    void anyOtherResultIsKeptBesideTheNewOne(String option, boolean finished, String reason) {
        ResultStore earlier = withOneRun();
        if (finished) {
            earlier.update(Result::completed);
        }

        Path report = ReportFiles.write(earlier.result(), folder);

        assertThat(open(option).result().runs()).isEmpty();

        assertThat(report).doesNotExist();

        assertThat(notices).singleElement().asString().contains(reason);
        String kept = notices.get(0).replaceAll(".* kept as |\\.$", "");
        assertThat(ResultFile.read(folder.resolve(kept))).isEqualTo(earlier.result());
    }

    @Test
    void aBareCommandResumesTheLongerRunsThatItOnceStoodFor() {
        Options bare = Specs.options().with(Options.OUT, folder.toString());
        Supplier<String> duration = () -> Planner.plan(bare, plan -> ResultStore.holds(folder, plan.info()))
                .cells()
                .get(0)
                .settings()
                .text(Setting.DURATION);
        assertThat(duration.get()).isEqualTo("3s");

        withOneRun("duration=10s");

        assertThat(duration.get()).isEqualTo("10s");
    }

    @Test
    void aFileThatIsNoResultIsLeftAlone() throws IOException {
        Path foreign = Files.writeString(folder.resolve(ResultFile.NAME), "{\"mine\": true}");

        assertThatThrownBy(this::open).hasMessageContaining("is not a pushbench result");
        assertThat(foreign).hasContent("{\"mine\": true}");
    }
}
