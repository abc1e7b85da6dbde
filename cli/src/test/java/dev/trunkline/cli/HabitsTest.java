package dev.trunkline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.cli.text.Table;
import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.schema.Schema;
import dev.trunkline.support.Outside;
import java.io.BufferedReader;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What people expect of any command-line program. */
class HabitsTest extends QueueFixture {
    @TempDir
    Path folder;

    @Test
    void helpIsDataWhenAskedForAndAMistakeOtherwise() {
        assertThat(run("create --help").output()).contains("--lease", "--url").doesNotContain(cli.url());
        assertThat(run("help schedule set").output()).contains("--cron");
        assertThat(run("--help").output()).contains("Exit codes:");
        run("help sned").isRefused(2, "no command 'sned'");

        for (Cli.Result bare : List.of(cli.run(), run("schedule"))) {
            assertThat(bare.exitCode()).isEqualTo(2);
            assertThat(bare.out()).isEmpty();
            assertThat(bare.err()).contains("Usage:", "Commands:");
        }
    }

    @Test
    void versionNamesTheSchemaToo() {
        assertThat(run("--version").output()).matches("trunkline .*, schema version " + Schema.VERSION + "\n");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        Outside.program("bash");
        Files.writeString(folder.resolve("completion"), run("completion").output());
        Cli.Result completed =
                Cli.finish(new ProcessBuilder("bash").directory(folder.toFile()).start(), """
                source ./completion
                tab() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_trunkline; echo "$COMPREPLY"; }
                tab trunkline redr
                tab trunkline send emails --fi
                tab trunkline schedule set --cr
                """);
        assertThat(completed.output()).isEqualTo("redrive\n--file\n--cron\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"send X 1", "send X --lines", "stats X", "dead X", "drop X -y", "schedule set s X 1 --every 1h"})
    void mistypedQueueGetsTheNearestName(String command) {
        run("create invoices").output();
        run(command.replace("X", "Invioces")).isRefused(1, "\"Invioces\" does not exist. Did you mean \"invoices\"?");
        run(command.replace("X", "reports")).isRefused(1, "\"reports\" does not exist. List the queues");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://ada:hunter2@localhost/shop",
                "stats postgres://ada:hunter2@localhost/shop",
                "stats Q --ulr=jdbc:postgresql://localhost/shop?password=hunter2&user=ada",
                "show Q postgres://ada:hunter2@localhost/shop",
                "send Q --file postgres://ada:hunter2@localhost/shop"
            })
    void urlInTheWrongPlaceIsQuotedWithoutItsPassword(String command) {
        assertThat(run(command).err()).contains("***").doesNotContain("hunter2");
    }

    @Test
    void controlCharactersCannotDriveTheTerminal() throws Exception {
        String text = "a\033[2J\u009b1m\007\r\u007f\u202eb";
        String body = Json.standard().mapper().writeValueAsString(text);
        cli.run("send", queue, body, "--key", text, "--header", text + "=" + text)
                .output();
        failAll();
        cli.run("send", queue, body).output();

        for (String command : List.of("dead Q", "dead Q --json", "show Q 1", "show Q 1 --json", "receive Q")) {
            assertThat(run(command).output())
                    .as(command)
                    .contains("a\\u001b[2J")
                    .doesNotContainPattern("[\\p{Cc}\u202e&&[^\n]]");
        }
        assertThat(cli.run("stats", text).err()).contains("a\\u001b[2J").doesNotContain("\033");
        assertThat(Json.standard()
                        .mapper()
                        .readTree(run("show Q 1 --json").output())
                        .get("body")
                        .asString())
                .isEqualTo(text);
    }

    @Test
    void tableAlignsWideCharactersAndKeepsARowOnOneLine() {
        assertThat(Table.lines(
                        List.of("NAME", "N", "NOTE"), List.of(List.of("日本語", "5", "a\nb"), List.of("x", "100", ""))))
                .containsExactly("NAME      N  NOTE", "日本語    5  a b", "x       100");
    }

    @Test
    void watchCountsAgainAndEndsQuietlyOnAClosedPipe() throws Exception {
        Process watch = command("stats Q --watch --json").start();
        try {
            try (BufferedReader out = watch.inputReader(UTF_8)) {
                assertThat(out.readLine()).contains("\"ready\":0");
                run("send Q 1").output();
                assertThat(out.lines().limit(10).anyMatch(line -> line.contains("\"ready\":1")))
                        .isTrue();
            }
            assertThat(watch.getErrorStream()).isEmpty();
            assertThat(watch.waitFor()).isEqualTo(141);
        } finally {
            watch.destroyForcibly();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void fullDiskIsAFailure() throws Exception {
        Cli.finish(command("send Q 1").redirectOutput(new File("/dev/full")).start(), "")
                .isRefused(1, "the command ran, but standard output could not be written");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void realTerminalIsAsked() throws Exception {
        Outside.program("script");
        run("send Q 1").output();
        ProcessBuilder purge = command("purge Q");
        String line = purge.command().stream().map(word -> "'" + word + "'").collect(joining(" "));
        assertThat(Cli.finish(purge.command("script", "-qec", line, "/dev/null").start(), "y\n")
                        .output())
                .contains("Go on? [y/N]");
        assertThat(stored()).isZero();
    }

    private ProcessBuilder command(String command) {
        ProcessBuilder builder = Cli.process(folder, words(command));
        builder.environment().putAll(Map.of("TRUNKLINE_URL", cli.url()));
        return builder;
    }
}
