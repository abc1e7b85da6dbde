package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The findings of the SQL function are tested in core. This module's server has one: fsync is off. */
class DoctorCommandTest {
    private Cli cli;

    @BeforeEach
    void makeDatabase() throws Exception {
        cli = new Cli(Postgres.newDatabase());
    }

    @Test
    void aProblemIsPrintedWithItsAdviceAndFailsTheCommand() {
        cli.run("create", "jobs").output();
        cli.run("send", "jobs", "1").output();

        assertThat(cli.run("doctor").out()).contains("problem   fsync is off").doesNotContain("jobs");
        Cli.Result result = cli.run("doctor", "--patience", "0s");
        assertThat(result.out()).containsPattern("problem   Queue jobs .*no worker.*\n +Start a worker");
        assertThat(result.err()).containsPattern("\\d problems need action");
        assertThat(result.exitCode()).isOne();

        assertThat(cli.run("doctor", "--patience", "0s", "--json").out().lines())
                .allMatch(line -> line.startsWith("{\"severity\":"))
                .anyMatch(line -> line.endsWith("\"kind\":\"no_worker\",\"queue\":\"jobs\"}"));
    }

    @Test
    void onATerminalLinesBreakBetweenWords() {
        cli.run("migrate").output();
        String piped = cli.run("doctor").out();
        String shown = cli.type("", "doctor").out();

        assertThat(piped.lines()).anyMatch(line -> line.length() >= 80);
        assertThat(shown.lines()).allMatch(line -> line.length() < 80);
        assertThat(shown).isEqualToNormalizingWhitespace(piped);
    }

    @Test
    void aSchemaThatIsMissingOrOfAnotherVersionIsAProblem() throws Exception {
        assertThat(cli.run("doctor").out()).contains("no trunkline schema", "trunkline migrate");

        cli.run("migrate").output();
        Postgres.execute(cli.url(), "update trunkline._version set version = 0, oldest_library = 0");
        assertThat(cli.run("doctor").out()).contains("at version 0", "trunkline migrate");

        Postgres.execute(cli.url(), "update trunkline._version set version = 7, oldest_library = 1");
        assertThat(cli.run("doctor").out()).doesNotContain("version");

        Postgres.execute(cli.url(), "update trunkline._version set oldest_library = 6");
        Cli.Result result = cli.run("doctor");
        assertThat(result.out()).contains("at version 7", "Upgrade");
        assertThat(result.exitCode()).isOne();
    }
}
