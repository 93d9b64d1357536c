package dev.pushbench.lab.report.export;

import dev.pushbench.lab.report.Block;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.Text;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A document as GitHub's Markdown, with links to the exported figures. */
final class Markdown {
    /** Also what would start a list, and what GitHub would turn into a link or a mention. */
    private static final Pattern SYNTAX =
            Pattern.compile("[\\\\`*_\\[\\]<>|#!&~$@]|^[-+=]|(?<=^\\d{1,9})[.)](?= )|:(?=//)|(?<=www)\\.");

    private final StringBuilder out = new StringBuilder();
    private final Map<Chart, String> figures;

    private Markdown(Map<Chart, String> figures) {
        this.figures = figures;
    }

    static String of(Document document) {
        Markdown markdown = new Markdown(FileNames.figures(document));
        markdown.paragraph("# " + escape(document.title()));
        markdown.paragraph(escape(document.subtitle()));
        for (Document.Section section : document.sections()) {
            markdown.paragraph("## " + escape(section.title()));
            section.blocks().forEach(markdown::write);
        }
        return markdown.out.toString();
    }

    private void write(Block block) {
        if (block instanceof Block.Headline headline) {
            paragraph("### " + escape(headline.text()));
            if (!headline.note().isEmpty()) {
                paragraph(escape(headline.note()));
            }
        } else if (block instanceof Block.Heading heading) {
            paragraph("### " + escape(heading.text()));
        } else if (block instanceof Block.Paragraph paragraph) {
            paragraph(escape(paragraph.text()));
        } else if (block instanceof Block.Notice notice) {
            paragraph("> " + (notice.warning() ? "**Warning.** " : "") + escape(notice.text()));
        } else if (block instanceof Block.Bullets bullets) {
            lines(bullets.items().stream().map(item -> "- " + escape(item)));
        } else if (block instanceof Block.Code code) {
            paragraph("    " + Text.printable(code.text()));
        } else if (block instanceof Block.Figures shown) {
            lines(shown.charts().stream().map(chart -> "![" + escape(chart.title()) + "](" + figures.get(chart) + ")"));
        } else if (block instanceof Block.Fold fold) {
            paragraph("### " + escape(fold.summary()));
            fold.blocks().forEach(this::write);
        } else if (block instanceof Block.Table table) {
            if (!table.caption().isEmpty()) {
                paragraph("**" + escape(table.caption()) + "**");
            }
            String rule = table.heading().stream()
                    .map(entry -> entry.number() ? "--:" : "---")
                    .collect(Collectors.joining("|", "|", "|"));
            lines(Stream.concat(
                    Stream.of(row(table.heading()), rule), table.rows().stream().map(row -> row(row.entries()))));
        }
    }

    private static String row(List<Block.Entry> entries) {
        return entries.stream()
                .map(entry -> escape(entry.text()) + (entry.note().isEmpty() ? "" : " (" + escape(entry.note()) + ")"))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private void lines(Stream<String> lines) {
        paragraph(lines.collect(Collectors.joining("\n")));
    }

    private void paragraph(String text) {
        out.append(text).append("\n\n");
    }

    private static String escape(String text) {
        return SYNTAX.matcher(Text.printable(text).strip()).replaceAll("\\\\$0");
    }
}
