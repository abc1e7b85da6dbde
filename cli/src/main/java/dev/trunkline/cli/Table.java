package dev.trunkline.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns for people: a name on the left, and figures aligned to the right. */
final class Table {
    private Table() {}

    static List<String> lines(List<String> headings, List<List<String>> rows) {
        List<List<String>> all =
                Stream.concat(Stream.of(headings), rows.stream()).toList();
        String format = IntStream.range(0, headings.size())
                .mapToObj(column -> (column == 0 ? "%-" : "%") + width(all, column) + "s")
                .collect(joining("  "));
        return all.stream().map(row -> String.format(format, row.toArray())).toList();
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }
}
