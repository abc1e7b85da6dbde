package dev.trunkline.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.internal.Json;
import dev.trunkline.internal.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CommandsTest {
    private static final AtomicInteger QUEUES = new AtomicInteger();
    private static Cli cli;

    private final String queue = "queue-" + QUEUES.incrementAndGet();

    @BeforeAll
    static void makeDatabase() throws Exception {
        cli = new Cli(Postgres.newDatabase());
    }

    @BeforeEach
    void createQueue() {
        assertThat(cli.run("create", queue).output()).isEmpty();
    }

    @Test
    void onlyMigrateAndCreateInstallTheSchema() throws Exception {
        var empty = new Cli(Postgres.newDatabase());
        empty.run("stats").isRefused(1, "no trunkline schema", "trunkline migrate");
        empty.run("send", "q", "1").isRefused(1, "no trunkline schema");

        assertThat(empty.run("migrate").err()).contains("now at version " + Schema.VERSION);
        assertThat(empty.run("migrate").err()).contains("up to date");
        assertThat(empty.run("stats", "--json").output()).isEmpty();
    }

    @Test
    void createChangesOnlyTheSettingsThatAreNamed() throws Exception {
        cli.run("create", queue, "--lease", "1h30m", "--max-attempts", "3", "--backoff-min", "250ms")
                .output();
        assertThat(settings()).isEqualTo("(01:30:00,3,00:00:00.25,01:00:00)");

        cli.run("create", queue, "--backoff-max", "5m", "--max-attempts", "unlimited")
                .output();
        assertThat(settings()).isEqualTo("(01:30:00,,00:00:00.25,00:05:00)");
    }

    @Test
    void messageIsSentReceivedAndAcknowledgedOnce() throws Exception {
        assertThat(cli.run("send", queue, "{\"n\": 1}").output()).isEqualTo("1\n");
        JsonNode message =
                Json.standard().mapper().readTree(cli.run("receive", queue).output());
        assertThat(message.propertyNames())
                .containsExactly(
                        "id", "token", "attempt", "body", "headers", "checkpoint", "enqueued_at", "leased_until");
        String token = message.get("token").toString();

        cli.run("ack", queue, "1", token + "0").isRefused(1, "does not hold message 1");
        assertThat(cli.run("ack", queue, "1", token).output()).isEmpty();
        cli.run("ack", queue, "1", token).isRefused(1, "does not hold message 1");
        assertThat(stored()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[123456789012345678901234567890.10, 0.1000000000000000000001]",
                "-5",
                "\"two\\nlines\"",
                "\"'; drop table x; -- ${env:HOME} %s\""
            })
    void bodyComesBackAsItWasSent(String body) {
        cli.run("send", queue, body).output();
        assertThat(cli.run("receive", queue).output()).hasLineCount(1).contains("\"body\":" + body + ",");
    }

    @Test
    void unicodeSurvivesTheCLocale(@TempDir Path folder) throws Exception {
        String body = "\"Zoë 日本語 🚂\"";
        Cli.finish(inCLocale(folder, "send", queue), body).output();
        assertThat(Cli.finish(inCLocale(folder, "receive", queue), "").output()).contains(body);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void inputMayHaveAByteOrderMarkAndWindowsLineEnds(String encoding) throws Exception {
        cli.pipe("\uFEFF{\r\n  \"to\": \"Zoë\"\r\n}\r\n\r\n".getBytes(encoding), "send", queue)
                .output();
        assertThat(cli.run("receive", queue).output()).contains("\"body\":{\"to\": \"Zoë\"}");
    }

    @Test
    void receiveTakesUpToMaxAndAcknowledgesIfAsked() throws Exception {
        Postgres.execute(cli.url(), "select trunkline.send_batch('" + queue + "', '{1,2,3}')");
        assertThat(cli.run("receive", queue, "--max", "2", "--ack").output()).hasLineCount(2);
        assertThat(stored()).isOne();
    }

    @Test
    void receiveWaitsForAMessageThatIsNotYetReady() throws Exception {
        assertThat(cli.run("receive", queue, "--wait", "10ms").output()).isEmpty();
        Postgres.execute(cli.url(), "select trunkline.send('" + queue + "', '7', delay => '700 ms')");
        assertThat(cli.run("receive", queue, "--wait", "1m").output()).contains("\"body\":7");
    }

    @Test
    void messageThatCouldNotBePrintedIsNotAcknowledged() throws Exception {
        cli.run("send", queue, "1").output();
        var closedPipe = new PrintWriter(Writer.nullWriter());
        closedPipe.close();
        var shell = new Shell(InputStream.nullInputStream(), closedPipe, new PrintWriter(new StringWriter()), Map.of());

        assertThat(Main.run(shell, "receive", queue, "--ack", "--url", cli.url()))
                .isOne();
        assertThat(stored()).isOne();
    }

    @Test
    void statsCountsEachState() throws Exception {
        Postgres.execute(cli.url(), """
                select trunkline.send_batch('Q', '{1,2,3,4,5,6,7}');
                select trunkline.send_batch('Q', '{1,2,3}', delay => '1 hour');
                select trunkline.fail('Q', id, token, 'no', permanent => true) from trunkline.receive('Q');
                select trunkline.receive('Q', 2)""".replace("Q", queue));

        assertThat(cli.run("stats").output()).containsPattern("(?m)^" + queue + " +4 +3 +2 +0 +1 +\\w+s$");
        assertThat(cli.run("stats", queue, "--json").output())
                .hasLineCount(1)
                .containsPattern(
                        "\"ready\":4,\"delayed\":3,\"leased\":2,\"waiting\":0,\"dead\":1,\"oldest_ready_seconds\":\\d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            recieve Q                 | 2 | Did you mean: trunkline receive
            send                      | 2 | QUEUE
            send nowhere 1            | 1 | queue "nowhere" does not exist
            send @pom.xml 1           | 1 | queue "@pom.xml" does not exist
            receive nowhere           | 1 | queue "nowhere" does not exist
            stats nowhere             | 1 | queue "nowhere" does not exist
            send Q                    | 2 | the body is empty
            send Q hello              | 2 | the body is not JSON at line 1
            send Q {"a":              | 2 | the body is not JSON
            send Q {}{}               | 2 | a second JSON value begins at line 1, column 3
            send Q null               | 2 | the body is null
            send Q "\\u0000"          | 2 | NUL character
            send Q "Zo\uFFFD"         | 2 | this locale's encoding
            receive Q --max 0         | 2 | --max is 0
            receive Q --wait 5        | 2 | '5' is not a duration
            ack Q one 1               | 2 | 'one'
            create Q --leese 5s       | 2 | --lease
            create Q --lease -5s      | 2 | '-5s' is negative
            create Q --lease 0s       | 2 | setting lease cannot be
            create Q --max-attempts x | 2 | setting max_attempts cannot be
            create Q --backoff-min 2h | 2 | is over backoff_max
            create a\tb               | 2 | is not a queue name
            """)
    void mistakeIsNamedAndChangesNothing(String command, int exitCode, String message) throws Exception {
        String before = settings();
        cli.run(command.replace("Q", queue).split(" ")).isRefused(exitCode, message);
        assertThat(stored()).isZero();
        assertThat(settings()).isEqualTo(before);
    }

    @Test
    void inputThatIsTooLargeTooDeepOrNotUtf8IsRefused() throws Exception {
        cli.pipe(('"' + "x".repeat(16 << 20) + '"').getBytes(UTF_8), "send", queue)
                .isRefused(2, "16 MiB");
        for (int depth : new int[] {101, 100_000}) {
            cli.run("send", queue, "[".repeat(depth) + "]".repeat(depth)).isRefused(2, "100 levels");
        }
        cli.pipe("\"Zoë Ann\"".getBytes(ISO_8859_1), "send", queue).isRefused(2, "Invalid UTF-8");
        assertThat(stored()).isZero();
    }

    @Test
    void helpIsDataWhenAskedForAndAMistakeOtherwise() {
        assertThat(cli.run("create", "--help").output())
                .contains("--lease", "--url")
                .doesNotContain(cli.url());
        Cli.Result bare = cli.run();
        assertThat(bare.exitCode()).isEqualTo(2);
        assertThat(bare.err()).contains("Usage:", "receive");
    }

    private static Process inCLocale(Path folder, String... arguments) throws IOException {
        ProcessBuilder builder = Cli.process(folder, arguments);
        builder.environment().putAll(Map.of("LC_ALL", "C", "TRUNKLINE_URL", cli.url()));
        return builder.start();
    }

    private String settings() throws SQLException {
        return Postgres.query(
                cli.url(),
                "select (lease, max_attempts, backoff_min, backoff_max) from trunkline.queues where queue = '" + queue
                        + "'");
    }

    private int stored() throws SQLException {
        return Integer.parseInt(
                Postgres.query(cli.url(), "select count(*) from trunkline.messages where queue = '" + queue + "'"));
    }
}
