package dev.pushbench.lab.targetfile;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** The rows of a CSV file, one for each client. No error quotes the file, since any of it may be a secret. */
public final class Users {
    static final String PREFIX = "user.";
    static final Users NONE = new Users("", List.of(), List.of());

    private static final int MOST_KILOBYTES = 256 * 1024;

    private final String file;
    private final List<String> foldedColumns;
    private final List<Row> rows;

    private record Row(long line, List<String> cells) {}

    private Users(String file, List<String> foldedColumns, List<Row> rows) {
        this.file = file;
        this.foldedColumns = foldedColumns;
        this.rows = rows;
    }

    static Users read(Path path) {
        return parse(path, text(path));
    }

    static String text(Path path) {
        return TextFile.read(path, MOST_KILOBYTES);
    }

    /** The path is only for messages. */
    static Users parse(Path path, String text) {
        if (text.startsWith("PK\3\4") || text.indexOf('\0') >= 0) {
            throw new LabException(path + ":1: this is not a text file; save it as CSV in UTF-8");
        }
        List<Row> rows = rows(path, text);
        if (rows.size() < 2) {
            throw new LabException(path + ":1: expected a line that names the columns, and then one for each user");
        }
        Row heading = rows.get(0);
        List<String> columns = heading.cells.stream().map(Spelling::fold).toList();
        for (Row row : rows) {
            if (row.cells.stream().skip(columns.size()).anyMatch(cell -> !cell.isEmpty())) {
                throw new LabException(path + ":" + row.line + ": the line has " + row.cells.size()
                        + " values and the heading has " + columns.size() + "; quote a value that holds the separator");
            }
        }
        return new Users(path + "", columns, rows);
    }

    private static List<Row> rows(Path path, String text) {
        // Excel reads and writes a first line that names the separator.
        boolean declared = text.matches("(?is)sep=[^\\n\"]\\n.*");
        String table = declared ? text.substring(text.indexOf('\n')) : text;
        String heading =
                table.lines().filter(line -> !line.isBlank()).findFirst().orElse("");
        char separator = declared
                ? text.charAt(4)
                : Stream.of(',', ';', '\t', '|')
                        .max(Comparator.comparingLong(
                                mark -> heading.chars().filter(c -> c == mark).count()))
                        .orElseThrow();
        List<Row> rows = new ArrayList<>();
        try {
            for (CsvRecord record : CsvReader.builder()
                    .fieldSeparator(separator)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .trimWhitespacesAroundQuotes(true)
                    .ofCsvRecord(table)) {
                List<String> cells = record.getFields().stream()
                        .map(cell -> cell.replaceAll("^[\\h\\u200B]+|[\\h\\u200B]+$", ""))
                        .toList();
                if (cells.stream().anyMatch(cell -> !cell.isEmpty())) {
                    rows.add(new Row(record.getStartingLineNumber(), cells));
                }
            }
        } catch (CsvParseException e) {
            long line = rows.isEmpty() ? 1 : rows.get(rows.size() - 1).line + 1;
            throw new LabException(path + ":" + line + ": a quote is out of place or never closed", e);
        }
        return rows;
    }

    @API(status = API.Status.INTERNAL)
    public boolean isEmpty() {
        return rows.isEmpty();
    }

    /** A column's values, each checked to be fit for a header. */
    List<String> column(String name) {
        int index = foldedColumns.indexOf(Spelling.fold(name));
        String heading = file + ":" + rows.get(0).line + ": ";
        if (index < 0) {
            throw new LabException(
                    heading + "no column is named " + Spelling.quote(name) + "; the first line must name the columns");
        }
        if (index != foldedColumns.lastIndexOf(Spelling.fold(name))) {
            throw new LabException(heading + "two columns are named " + Spelling.quote(name));
        }
        List<String> values = new ArrayList<>();
        for (Row row : rows.subList(1, rows.size())) {
            String value = index < row.cells.size() ? row.cells.get(index) : "";
            if (value.isEmpty() || value.chars().anyMatch(Character::isISOControl)) {
                throw new LabException(file + ":" + row.line + ": " + Spelling.quote(name)
                        + (value.isEmpty()
                                ? " is empty"
                                : " holds a line break or another control character; is a quote left open?"));
            }
            values.add(value);
        }
        return values;
    }

    /** Adds the variables of a client, counted from 1. After the last row the first is used again. */
    public Variables forClient(int client, Variables others) {
        Variables numbered = others.with(Variables.CLIENT, String.valueOf(client));
        if (isEmpty()) {
            return numbered;
        }
        Row row = rows.get(1 + (client - 1) % (rows.size() - 1));
        return numbered.withGroup(PREFIX, name -> row.cells.get(foldedColumns.indexOf(Spelling.fold(name))));
    }
}
