package dev.trunkline.cli.input;

import dev.trunkline.internal.check.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each row as an object with the header's names. Every value is a string: 007 is not 7. */
final class CsvRecords implements Records {
    private final CsvRows rows;
    private final List<String> names;
    private final String advice;

    CsvRecords(BufferedReader text, @Nullable Character delimiter) throws IOException {
        CsvDialect dialect = CsvDialect.of(text, delimiter);
        rows = new CsvRows(text, dialect);
        if (dialect.declared()) {
            rows.next();
        }
        names = rows.next().stream().map(String::strip).toList();
        advice = " The header row is line " + rows.line() + ": it must come first and name each column.";
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new BadLine(rows.line(), "two columns are named \"" + name + "\". Rename one.");
            }
        }
    }

    @Override
    public @Nullable Body next() {
        List<String> cells = rows.next();
        if (cells.isEmpty()) {
            return null;
        }
        Map<String, String> body = new LinkedHashMap<>();
        for (int column = 0; column < Math.max(cells.size(), names.size()); column++) {
            if (column < names.size() && !names.get(column).isEmpty()) {
                if (column >= cells.size()) {
                    throw new BadLine(
                            rows.line(),
                            "the row ends before column \"" + names.get(column)
                                    + "\". Give each column a cell, even an empty one.");
                }
                body.put(names.get(column), cells.get(column));
            } else if (column < cells.size() && !cells.get(column).isBlank()) {
                throw new BadLine(
                        rows.line(),
                        "cell " + (column + 1) + " is in a column with no name." + advice
                                + " A cell that holds the delimiter needs quotes.");
            }
        }
        return new Body(rows.line(), Json.standard().mapper().writeValueAsString(body));
    }
}
