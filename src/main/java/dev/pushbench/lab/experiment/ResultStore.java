package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Version;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.PlanInfo;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Folders;
import dev.pushbench.lab.target.ThisMachine;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A plan's result folder. Every change is on disk before the call returns. */
final class ResultStore {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);

    private final Path folder;
    private Result result;

    private ResultStore(Path folder, Result result) {
        this.folder = folder;
        this.result = result;
    }

    /** Whether the folder holds a result of this very plan. */
    static boolean holds(Path folder, PlanInfo plan) {
        return Files.isRegularFile(folder.resolve(ResultFile.NAME)) && isOf(ResultFile.read(folder), plan);
    }

    private static boolean isOf(Result result, PlanInfo plan) {
        return result.plan().fingerprint().equals(plan.fingerprint());
    }

    /** Takes up the folder's result if it is this plan, unfinished. Any other result there is set aside, and kept. */
    static ResultStore open(Path folder, PlanInfo plan, String command, Consumer<String> notices) {
        Result fresh = fresh(plan, command);
        if (Files.exists(folder.resolve(ResultFile.NAME))) {
            Result earlier = ResultFile.read(folder);
            Optional<String> obstacle = obstacleToResuming(earlier, fresh);
            if (obstacle.isEmpty()) {
                if (fresh.commit() == null || fresh.commit().endsWith("-dirty")) {
                    notices.accept(
                            "This build is not that of a commit. If its code changed since the earlier runs, start afresh in another folder.");
                }
                Result resumed = earlier.resumedAs(fresh).withoutError();
                ResultFile.write(folder, resumed);
                return new ResultStore(folder, resumed);
            }
            notices.accept("The result in " + folder + " " + obstacle.get() + ", so it is kept as "
                    + setAside(folder, earlier) + ".");
            ReportFiles.clear(folder);
        }
        ResultFile.write(folder, fresh);
        return new ResultStore(folder, fresh);
    }

    /** Never resumes. Any result in the folder is set aside, and kept. */
    static ResultStore afresh(Path folder, PlanInfo plan, String command, Consumer<String> notices) {
        if (resumable(folder, plan).isPresent()) {
            setAside(folder, ResultFile.read(folder));
        }
        return open(folder, plan, command, notices);
    }

    /** The result that {@link #open} would take up. It changes nothing. */
    static Optional<Result> resumable(Path folder, PlanInfo plan) {
        return Files.exists(folder.resolve(ResultFile.NAME))
                ? Optional.of(ResultFile.read(folder))
                        .filter(earlier ->
                                obstacleToResuming(earlier, fresh(plan, "")).isEmpty())
                        .map(Result::withoutError)
                : Optional.empty();
    }

    private static Result fresh(PlanInfo plan, String command) {
        return new Result(
                Result.FORMAT,
                Build.version(),
                Version.commit(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                false,
                command,
                plan,
                ThisMachine.describe(),
                List.of(),
                List.of(),
                null);
    }

    /** The folder of a plan that another process is running. */
    static ResultStore join(Path folder, PlanInfo plan) {
        Result result = ResultFile.read(folder);
        if (!isOf(result, plan)) {
            throw new LabException("the plan was changed while it ran; change it back to resume");
        }
        return new ResultStore(folder, result);
    }

    private static Optional<String> obstacleToResuming(Result earlier, Result fresh) {
        if (earlier.complete()) {
            return Optional.of("is finished");
        }
        if (!isOf(earlier, fresh.plan())) {
            return Optional.of("is of another plan");
        }
        if (!Objects.equals(earlier.plan().targets(), fresh.plan().targets())) {
            return Optional.of("is of other target files or runtimes");
        }
        boolean sameBuild =
                earlier.version().equals(fresh.version()) && Objects.equals(earlier.commit(), fresh.commit());
        return sameBuild && earlier.machine().equals(fresh.machine())
                ? Optional.empty()
                : Optional.of("is from another build or machine");
    }

    /** Makes a folder under {@code results}. */
    static Path newFolder(String planName) {
        String name = planName.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("^-|-$", "");
        String stamped = STAMP.format(LocalDateTime.now(ZoneId.systemDefault())) + "-"
                + name.substring(0, Math.min(40, name.length()));
        Path results = Path.of("results");
        try {
            Files.createDirectories(results);
            while (true) {
                try {
                    return Files.createDirectory(unused(results, stamped, ""));
                } catch (FileAlreadyExistsException takenMeanwhile) {
                    // Another plan of this name started in the same second.
                }
            }
        } catch (IOException e) {
            throw unwritable(results, e);
        }
    }

    private static Path setAside(Path folder, Result earlier) {
        Path kept =
                unused(folder, "result-" + STAMP.format(earlier.startedAt().atZone(ZoneId.systemDefault())), ".json");
        try {
            return Files.move(folder.resolve(ResultFile.NAME), kept).getFileName();
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    static LabException unwritable(Path folder, IOException cause) {
        return new LabException(
                "cannot write to " + folder + " (" + cause + "); choose another folder with out", cause);
    }

    private static Path unused(Path parent, String name, String ending) {
        Path path = parent.resolve(name + ending);
        for (int copy = 2; Files.exists(path, LinkOption.NOFOLLOW_LINKS); copy++) {
            path = parent.resolve(name + "-" + copy + ending);
        }
        return path;
    }

    Path folder() {
        return folder;
    }

    synchronized Result result() {
        return result;
    }

    synchronized Optional<RunResult> find(String id) {
        return result.runs().stream().filter(run -> run.id().equals(id)).findFirst();
    }

    synchronized void update(UnaryOperator<Result> change) {
        Result before = result;
        result = change.apply(result);
        try {
            ResultFile.write(folder, result);
        } catch (LabException e) {
            // A run stays, to be shown. But a plan whose end is not on disk is not finished.
            result = (result.complete() ? before : result).stoppedBy(LabException.describe(e));
            throw e;
        }
    }

    /** Removes the folder of a plan that made no run, unless a log in it may say why. */
    synchronized void discardIfBlank() {
        String[] files = folder.toFile().list();
        if (files != null && List.of(ResultFile.NAME, FolderLock.NAME).containsAll(List.of(files))) {
            Folders.delete(folder);
        }
    }

    /** Takes in what another process added. */
    synchronized void reload() {
        result = ResultFile.read(folder);
    }
}
