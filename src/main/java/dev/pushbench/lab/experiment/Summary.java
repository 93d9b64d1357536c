package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.report.Answer;
import dev.pushbench.lab.report.ConsoleTable;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The lines with which a plan ends on the console. */
final class Summary {
    private Summary() {}

    static List<String> figures(Result result, Path folder) {
        List<String> lines = new ArrayList<>(List.of(""));
        if (result.runs().isEmpty()) {
            lines.add("The plan was stopped before its first run had ended, so there are no figures.");
        } else {
            lines.addAll(ConsoleTable.lines(result));
            lines.add("");
            lines.addAll(Answer.lines(result));
            lines.add("");
        }
        lines.add("Result: " + folder.resolve(ResultFile.NAME));
        return lines;
    }

    static String howToResume(Result result, Path folder) {
        return "The plan is unfinished. To resume it: " + result.command() + " "
                + CommandLines.option(Options.OUT, folder.toString());
    }
}
