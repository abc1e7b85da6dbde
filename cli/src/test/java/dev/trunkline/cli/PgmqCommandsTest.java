package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.VersionOne;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PgmqCommandsTest {
    private Cli cli;

    @BeforeEach
    void startEmpty() throws Exception {
        cli = new Cli(Postgres.newDatabase());
    }

    @Test
    void migrateAddsTheLayerOnlyWhenAsked() throws Exception {
        cli.run("migrate").output();
        assertThat(Postgres.query(cli.url(), "select to_regnamespace('pgmq')")).isNull();

        assertThat(cli.run("migrate", "--pgmq").err()).contains("with pgmq, is now at");
        assertThat(cli.run("migrate", "--pgmq").err()).contains("up to date");

        assertBothApisShareAQueue();
    }

    @Test
    void thePrintedSchemaIsAllThatAnEmptyDatabaseNeeds() throws Exception {
        Postgres.execute(cli.url(), cli.run("schema", "--pgmq").output());

        assertBothApisShareAQueue();
    }

    @Test
    void thePrintedUpgradeTakesBothSchemasFromVersionOne() throws Exception {
        VersionOne.restore(cli.url());
        cli.run("stats").isRefused(1, "at version 1", "trunkline migrate");
        cli.run("schema", "--from", "9").isRefused(2, "no version 9");

        Postgres.execute(cli.url(), cli.run("schema", "--from", "1").output());

        assertThat(cli.run("migrate", "--pgmq").err()).contains("up to date");
        assertThat(cli.run("receive", "legacy").output()).contains("\"visible\"");
    }

    @Test
    void aRealPgmqIsRefusedThenCountedThenImported() throws Exception {
        Postgres.execute(
                cli.url(), Files.readString(Path.of("../pgmq/src/test/resources/dev/trunkline/pgmq/described.sql")));
        Postgres.execute(cli.url(), "create view backlog as select count(*) from pgmq.q_orders");
        cli.run("migrate", "--pgmq").isRefused(1, "already has a PGMQ", "import-pgmq");

        Cli.Result dry = cli.run("import-pgmq", "--dry-run");
        assertThat(dry.output()).containsPattern("Orders +4 +1 +1\n");
        assertThat(dry.err()).contains("Not carried over: view backlog.", "nothing was changed");

        assertThat(cli.run("import-pgmq").output()).isEqualTo(dry.out());
        assertThat(cli.run("receive", "early").output()).contains("1.10");
        cli.run("import-pgmq").isRefused(1, "nothing was imported");
    }

    private void assertBothApisShareAQueue() throws Exception {
        Postgres.execute(cli.url(), "select pgmq.create('jobs'); select pgmq.send('jobs', '\"shared\"')");
        assertThat(cli.run("receive", "jobs").output()).contains("\"shared\"");
    }
}
