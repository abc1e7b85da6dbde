package dev.trunkline.cli.input;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.CharBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a file sets its cells apart, as its header row shows.
 *
 * @param padded a space follows each delimiter
 * @param declared a line above the header names the delimiter, as Excel's {@code sep=;} does
 */
record CsvDialect(char delimiter, boolean padded, boolean declared) {
    // A spreadsheet that saves the line again may quote it, or fill it up with empty cells.
    private static final Pattern DECLARATION =
            Pattern.compile("(?i)\\s*\"?sep=([^\"\\r\\n])\"?[,;|\\t \"]*(?:\\R|\\z)");
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final int SAMPLE_LENGTH = 64 << 10;
    private static final int SAMPLE_ROWS = 5;

    /** Leaves the reader where it was. */
    static CsvDialect of(BufferedReader text, @Nullable Character given) throws IOException {
        String sample = peek(text);
        Matcher declaration = DECLARATION.matcher(sample);
        boolean declared = declaration.lookingAt();
        char delimiter = given != null ? given : declared ? declaration.group(1).charAt(0) : delimiterOf(sample);
        List<String> header = rows(declared ? sample.substring(declaration.end()) : sample, delimiter, 1).stream()
                .findFirst()
                .orElse(List.of());
        boolean padded = header.size() > 1 && header.stream().skip(1).allMatch(name -> name.startsWith(" "));
        return new CsvDialect(delimiter, padded, declared);
    }

    private static String peek(BufferedReader text) throws IOException {
        var sample = CharBuffer.allocate(SAMPLE_LENGTH);
        text.mark(SAMPLE_LENGTH + 1);
        int read;
        do {
            read = text.read(sample);
        } while (read > 0 && sample.hasRemaining());
        text.reset();
        return sample.flip().toString();
    }

    private static char delimiterOf(String sample) {
        List<Character> splitting = splitting(sample, 1);
        if (splitting.size() == 1) {
            return splitting.get(0);
        }
        long line = 1 + sample.lines().takeWhile(String::isBlank).count();
        if (splitting.size() > 1) {
            throw new BadLine(
                    line,
                    "the header row has more than one of comma, semicolon, tab and bar. Name the right one with"
                            + " --delimiter.");
        }
        if (!splitting(sample, SAMPLE_ROWS).isEmpty()) {
            throw new BadLine(
                    line,
                    "the header row has one column, but later rows seem to have more. Remove any title above the"
                            + " header, or give --delimiter.");
        }
        return ',';
    }

    /** The delimiters that split any of the first rows. */
    private static List<Character> splitting(String sample, int count) {
        return DELIMITERS.stream()
                .filter(delimiter -> rows(sample, delimiter, count).stream().anyMatch(cells -> cells.size() > 1))
                .toList();
    }

    /** None if the sample cannot be read with this delimiter. */
    private static List<List<String>> rows(String sample, char delimiter, int count) {
        var rows = new CsvRows(new StringReader(sample), new CsvDialect(delimiter, false, false));
        try {
            return Stream.generate(rows::next).limit(count).toList();
        } catch (BadLine e) {
            return List.of();
        }
    }
}
