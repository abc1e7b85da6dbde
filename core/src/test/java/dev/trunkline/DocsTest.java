package dev.trunkline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.DatabaseTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the code of the README and the docs. A page's blocks of one language run in order, on a new database. A block
 * after {@code <!-- from PATH -->} instead quotes lines of that file, which its own module compiles and runs.
 */
class DocsTest extends DatabaseTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern STATEMENT = Pattern.compile("(?s)(.*?);[ ]*(?:-- ([^\n]*))?\n");
    private static final Pattern QUOTE = Pattern.compile("(?s)<!-- from (\\S+) -->\n```\\w*\n(.*?)```");
    private static final String PROGRAM = """
            import static java.time.Duration.*;
            import dev.trunkline.*;
            import java.sql.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;

            public class Page {
              public static void run(javax.sql.DataSource dataSource, Connection tx) throws Exception {
                %s
                trunkline.close();
              }
            }""";

    static Stream<Path> pagesWithJava() throws IOException {
        return pagesWith("java");
    }

    static Stream<Path> pagesWithSql() throws IOException {
        return pagesWith("sql");
    }

    private static Stream<Path> pagesWith(String language) throws IOException {
        return pages().stream().filter(page -> !code(page, language).isEmpty());
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static String code(Path page, String language) {
        try {
            return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                    .matcher(QUOTE.matcher(Files.readString(page)).replaceAll(""))
                    .results()
                    .map(block -> block.group(1))
                    .collect(joining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void quotedLinesStandInTheirFilesInThatOrder() throws IOException {
        for (Path page : pages()) {
            for (var quote : QUOTE.matcher(Files.readString(page)).results().toList()) {
                assertThat(lines(Files.readString(ROOT.resolve(quote.group(1)))))
                        .as("%s, quoted in %s", quote.group(1), page)
                        .containsSubsequence(lines(quote.group(2)));
            }
        }
    }

    private static List<String> lines(String text) {
        return text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    }

    @ParameterizedTest
    @MethodSource("pagesWithSql")
    void theSqlGivesTheAnswersShown(Path page) {
        STATEMENT.matcher(code(page, "sql")).results().forEach(statement -> {
            String answer = String.join(", ", db.rows(statement.group(1)));
            if (statement.group(2) != null) {
                assertThat(answer).as(statement.group(1)).isEqualTo(statement.group(2));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("pagesWithJava")
    void theJavaCompilesAndRuns(Path page, @TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Page.java"), PROGRAM.formatted(code(page, "java")));
        var errors = new java.io.ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        errors,
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();

        Connection tx = db.session().connection();
        tx.setAutoCommit(false);
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.setDefaultAssertionStatus(true);
            loader.loadClass("Page")
                    .getMethod("run", DataSource.class, Connection.class)
                    .invoke(null, db.pool(config -> {}), tx);
        }
        assertThat(
                        db.rows(
                                "select error from trunkline.messages where error is not null union all select error from trunkline.dead_letters"))
                .isEmpty();
    }
}
