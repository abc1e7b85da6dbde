package dev.trunkline.cli.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** libpq's {@code .pgpass}. The driver's own reader knows neither {@code passfile} nor a list of hosts. */
final class PasswordFile {
    private static final String FIELD = "((?:[^:\\\\]|\\\\.)*+)";
    private static final Pattern ENTRY = Pattern.compile((FIELD + ":").repeat(4) + FIELD);

    private PasswordFile() {}

    /** From the first line that matches. */
    static Optional<String> find(Path file, String host, String port, String database, String user) {
        List<String> wanted = List.of(host, port, database, user);
        try {
            return new String(Files.readAllBytes(file), UTF_8)
                    .lines()
                    .map(ENTRY::matcher)
                    .filter(Matcher::lookingAt)
                    .filter(entry ->
                            IntStream.range(0, wanted.size()).allMatch(i -> matches(entry.group(i + 1), wanted.get(i))))
                    .map(entry -> unescaped(entry.group(5)))
                    .findFirst();
        } catch (IOException e) {
            // As in psql: the server may ask for no password.
            return Optional.empty();
        }
    }

    private static boolean matches(String field, String wanted) {
        return field.equals("*") || unescaped(field).equals(wanted);
    }

    private static String unescaped(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
