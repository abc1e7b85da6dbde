package dev.trunkline.cli.text;

import dev.trunkline.cli.shell.Shell;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;

/** Columns for people: text aligned to the left, and figures to the right. Any text is safe in a cell. */
public final class Table {
    private static final Pattern FIGURE = Pattern.compile("-|~?\\d[\\ddhms.]*");

    private Table() {}

    public static List<String> lines(List<String> headings, List<List<String>> rows) {
        List<List<String>> all = Stream.concat(Stream.of(headings), rows.stream())
                .map(row -> row.stream().map(Table::oneLine).toList())
                .toList();
        List<StringBuilder> lines = all.stream().map(row -> new StringBuilder()).toList();
        for (int column = 0; column < headings.size(); column++) {
            int index = column;
            List<String> cells = all.stream().map(row -> row.get(index)).toList();
            int width = cells.stream().mapToInt(Table::width).max().orElseThrow();
            boolean figures = column > 0 && cells.stream().skip(1).allMatch(FIGURE.asMatchPredicate());
            for (int row = 0; row < cells.size(); row++) {
                String cell = cells.get(row);
                String gap = " ".repeat(width - width(cell));
                lines.get(row).append(figures ? gap + cell : cell + gap).append("  ");
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).toList();
    }

    private static String oneLine(String cell) {
        return Shell.printable(cell.replaceAll("\\R|\\t", " "));
    }

    private static int width(String cell) {
        return cell.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }
}
