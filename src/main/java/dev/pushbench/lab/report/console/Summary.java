package dev.pushbench.lab.report.console;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.report.Answer;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apiguardian.api.API;

/** The lines with which a plan ends on the console. */
@API(status = INTERNAL)
public final class Summary {
    private Summary() {}

    public static List<String> figures(Result result, Path folder) {
        List<String> lines = new ArrayList<>(List.of(""));
        if (result.runs().isEmpty()) {
            lines.add("The plan was stopped before its first run had ended, so there are no figures.");
        } else {
            lines.addAll(ResultTable.lines(result));
            lines.add("");
            lines.addAll(Answer.lines(result));
            lines.add("");
        }
        lines.add("Result: " + folder.resolve(ResultFile.NAME));
        return lines;
    }
}
