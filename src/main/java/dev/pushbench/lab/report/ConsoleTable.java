package dev.pushbench.lab.report;

import dev.pushbench.lab.report.console.ResultTable;
import dev.pushbench.lab.result.Result;
import java.util.List;

/**
 * The table that a plan ends on.
 *
 * @deprecated Use {@link ResultTable}.
 */
@Deprecated
public final class ConsoleTable {
    private ConsoleTable() {}

    public static List<String> lines(Result result) {
        return ResultTable.lines(result);
    }
}
