package dev.trunkline.cli.input;

import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.ObjectReader;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvReadFeature;
import tools.jackson.dataformat.csv.CsvSchema;

/** The rows of CSV that are not blank. */
final class CsvRows {
    private static final CsvMapper CSV = new CsvMapper();
    private static final int MAX_CELLS = 100_000;

    private final JsonParser parser;
    private long line;
    private long nextLine = 1;

    CsvRows(Reader text, CsvDialect dialect) {
        ObjectReader reader = CSV.reader(CsvSchema.emptySchema().withColumnSeparator(dialect.delimiter()));
        parser = (dialect.padded() ? reader.with(CsvReadFeature.TRIM_SPACES) : reader).createParser(text);
    }

    /** Where the last row began. */
    long line() {
        return line;
    }

    /** Empty at the end. */
    List<String> next() {
        try {
            while (true) {
                line = nextLine++;
                if (parser.nextToken() == null) {
                    return List.of();
                }
                List<String> cells = cells();
                if (!cells.stream().allMatch(String::isBlank)) {
                    return cells;
                }
            }
        } catch (IllegalArgumentException e) {
            throw new BadLine(line, e.getMessage());
        } catch (JacksonException e) {
            throw new BadLine(line, "this is not CSV: " + e.getOriginalMessage());
        }
    }

    private List<String> cells() {
        List<String> cells = new ArrayList<>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
            String cell =
                    Input.decoded(parser.getString()).replace("\r\n", "\n").replace('\r', '\n');
            for (int at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) {
                nextLine++;
            }
            cells.add(cell);
            if (cells.size() > MAX_CELLS) {
                throw new IllegalArgumentException("the row is over the limit of " + MAX_CELLS + " cells");
            }
        }
        return cells;
    }
}
