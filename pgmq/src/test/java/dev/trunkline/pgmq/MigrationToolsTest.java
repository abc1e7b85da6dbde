package dev.trunkline.pgmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.internal.schema.InstalledVersions;
import dev.trunkline.internal.schema.MigrationScript;
import dev.trunkline.support.Outside;
import dev.trunkline.support.TestDatabase;
import dev.trunkline.support.VersionOne;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import liquibase.Scope;
import liquibase.command.CommandScope;
import liquibase.resource.DirectoryResourceAccessor;
import liquibase.ui.LoggerUIService;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The scripts that {@code trunkline schema} prints, in the tools that people apply them with. */
class MigrationToolsTest {
    private static final String BROKEN = "select from no_such_table;";

    /** Each applies the folder's three files in one transaction, unless it has before. */
    enum Tool {
        FLYWAY {
            @Override
            void apply(Path folder, String url) {
                Flyway.configure()
                        .dataSource(url, null, null)
                        .locations("filesystem:" + folder)
                        .schemas("history")
                        .group(true)
                        .load()
                        .migrate();
            }
        },
        LIQUIBASE {
            @Override
            void apply(Path folder, String url) throws Exception {
                Files.writeString(folder.resolve("changelog.yaml"), """
                        databaseChangeLog:
                          - changeSet:
                              id: 1
                              author: test
                              changes:
                                - sqlFile: {path: V1__before.sql}
                                - sqlFile: {path: V2__trunkline.sql, splitStatements: false}
                                - sqlFile: {path: V3__after.sql}
                        """);
                Scope.child(
                        Map.of(
                                Scope.Attr.resourceAccessor.name(),
                                new DirectoryResourceAccessor(folder),
                                Scope.Attr.ui.name(),
                                new LoggerUIService(),
                                "liquibase.analytics.enabled",
                                false),
                        () -> new CommandScope("update")
                                .addArgumentValue("url", url)
                                .addArgumentValue("changelogFile", "changelog.yaml")
                                .execute());
            }
        };

        abstract void apply(Path folder, String url) throws Exception;
    }

    @TempDir
    private Path folder;

    @AutoClose
    private final TestDatabase db = TestDatabase.empty();

    @ParameterizedTest
    @EnumSource
    void aFirstInstallIsPartOfTheToolsTransaction(Tool tool) throws Exception {
        assertItRollsBackAndThenApplies(tool, new MigrationScript(0, true), 0);
    }

    @ParameterizedTest
    @EnumSource
    void anUpgradeIsPartOfTheToolsTransaction(Tool tool) throws Exception {
        VersionOne.restore(db.url());

        assertItRollsBackAndThenApplies(tool, new MigrationScript(1, false), 1);
    }

    @Test
    void psqlAppliesAnUpgradeWholeOrNotAtAllWithNoOptions() throws Exception {
        VersionOne.restore(db.url());
        db.run("create type trunkline._worker_row as (in_the_way int)");
        Files.writeString(folder.resolve("upgrade.sql"), new MigrationScript(1, false).printed());

        assertThat(psql()).contains("already exists");
        assertThat(db.text("select relreplident from pg_class where oid = 'trunkline._version'::regclass"))
                .isEqualTo("d");

        db.run("drop type trunkline._worker_row");
        assertThat(psql()).isEqualTo("DO\n");
        assertThat(psql()).as("a second time").isEqualTo("DO\n");
        assertItWorks();
    }

    private String psql() throws Exception {
        Process psql = new ProcessBuilder(
                        Outside.program("psql"), "--no-psqlrc", db.url().substring("jdbc:".length()))
                .redirectInput(folder.resolve("upgrade.sql").toFile())
                .redirectErrorStream(true)
                .start();
        return new String(psql.getInputStream().readAllBytes(), UTF_8);
    }

    private void assertItRollsBackAndThenApplies(Tool tool, MigrationScript script, int stepsBefore) throws Exception {
        Files.writeString(folder.resolve("V1__before.sql"), "create table public.orders (id int);");
        Files.writeString(folder.resolve("V2__trunkline.sql"), script.printed());
        Files.writeString(folder.resolve("V3__after.sql"), BROKEN);

        assertThatThrownBy(() -> tool.apply(folder, db.url())).hasStackTraceContaining("no_such_table");
        assertThat(db.text("select to_regclass('public.orders')")).isEqualTo("null");
        assertThat(InstalledVersions.read(db.connection()).coreSteps()).isEqualTo(stepsBefore);

        Files.writeString(folder.resolve("V3__after.sql"), "insert into public.orders values (1);");
        tool.apply(folder, db.url());
        assertThat(db.numbers("table public.orders")).containsExactly(1L);
        assertItWorks();
    }

    private void assertItWorks() {
        db.open(options -> options.migrate(false)).queue("after", Integer.class).send(7);
        assertThat(db.rows("select message from pgmq.pop('after')")).containsExactly("7");
    }
}
