package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.support.Session;
import dev.trunkline.support.TestDatabase;
import dev.trunkline.support.Together;
import dev.trunkline.support.VersionOne;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InstallTest {
    @AutoClose
    private final TestDatabase db = TestDatabase.empty();

    private void install() {
        Pgmq.install(db.pool(config -> {}));
    }

    @Test
    void noFunctionIsOpenToEveryoneAndNoneRunsAsTheOwnerOnItsCallersSearchPath() {
        install();

        assertThat(db.rows("""
                select proname from pg_proc where pronamespace::regnamespace::text in ('pgmq', 'public')
                   and (has_function_privilege('public', oid, 'execute')
                        or prosecdef and not coalesce('search_path=pg_catalog, pg_temp' = any (proconfig), false))""")).isEmpty();
    }

    @Test
    void manyMayInstallAtOnceAndOlderQueuesGetTheirViews() {
        db.open().queue("older", Integer.class).send(7);

        Together.run(4, index -> install());

        assertThat(db.rows("select message from pgmq.q_older")).containsExactly("7");
    }

    @Test
    void aRealPgmqIsLeftAloneWithAdviceToImport() {
        db.run("create schema pgmq; create table pgmq.meta (queue_name varchar)");

        assertThatThrownBy(this::install).hasMessageContainingAll("already has a PGMQ", "import-pgmq");
        assertThat(db.is("select to_regnamespace('trunkline') is null")).isTrue();
    }

    @Test
    void itCanBeInstalledAgainAfterItsSchemasWereDropped() {
        VersionOne.restore(db.url());
        String former = db.newRole("former");
        db.run("grant execute on function public.pgmq_send to " + former);

        for (int round = 0; round < 2; round++) {
            db.run("drop schema pgmq, trunkline cascade");
            install();

            db.run("select pgmq_create('jobs'), pgmq_send('jobs', '7')");
            assertThat(db.rows("select message from pgmq_pop('jobs')")).containsExactly("7");
        }
        assertThat(db.is("select has_function_privilege(?::name, 'pgmq_send'::regproc, 'execute')", former))
                .isFalse();
    }

    @Test
    void aPgmqSchemaWhoseTrunklineWasDroppedIsNotTakenForWhole() {
        install();
        db.run("drop schema trunkline cascade");

        assertThatThrownBy(this::install).hasMessageContaining("drop schema pgmq cascade");
    }

    @Test
    void theManualsWayToUninstallLeavesNothing() throws Exception {
        install();
        db.run("select pgmq_create('jobs')");
        String manual = Files.readString(Path.of("../docs/upgrading.md"));

        db.runScript(manual.substring(manual.indexOf("## Uninstalling")).split("```(sql)?", -1)[1]);

        assertThat(db.rows("""
                select proname from pg_proc where oid >= 16384 union all select relname from pg_class where oid >= 16384
                union all select nspname from pg_namespace where nspname in ('trunkline', 'pgmq')""")).isEmpty();
    }

    @Test
    void aUsersOwnFunctionWithOneOfTheOldNamesIsNotReplaced() {
        db.run("create function public.pgmq_pop(queue text) returns int language sql as 'select 7'");

        assertThatThrownBy(this::install).hasMessageContainingAll("pgmq_pop(text)", "not Trunkline's");
        assertThat(db.number("select pgmq_pop('any')")).isEqualTo(7);
    }

    @Test
    void anOrdinaryRoleInstallsItAndGrantsItAsWithPgmq() {
        String owner = db.newRole("owner");
        String app = db.newRole("app");
        db.run("revoke create on schema public from public");
        db.run("create schema trunkline authorization " + owner + "; create schema pgmq authorization " + owner);
        Pgmq.install(db.pool(config -> config.setJdbcUrl(db.url(owner))));
        Session admin = db.closeAtEnd(new Session(db.url(owner)));
        Session client = db.closeAtEnd(new Session(db.url(app)));
        admin.run("grant usage on schema pgmq to " + app);
        assertThatThrownBy(() -> client.run("select pgmq.create('jobs')")).hasMessageStartingWith("42501");

        admin.run("grant execute on all functions in schema pgmq to " + app);
        admin.run("alter default privileges in schema pgmq grant select, update, delete on tables to " + app);

        client.run("set search_path = pgmq");
        client.run("select pgmq_create('jobs'), pgmq.send_batch('jobs', '{1, 2}'), pgmq.archive('jobs', 1)");
        assertThat(client.numbers("update pgmq.q_jobs set vt = now() + '1 s' returning msg_id"))
                .containsExactly(2L);
        assertThat(client.numbers("delete from pgmq.a_jobs returning msg_id")).containsExactly(1L);
        assertThatThrownBy(() -> client.run("select from trunkline._message")).hasMessageStartingWith("42501");
    }

    @Test
    void theManualsSqlGivesTheAnswersShown() throws Exception {
        install();
        var statements = Pattern.compile("(?m)^(select .*);(?: +-- (.*))?$")
                .matcher(Files.readString(Path.of("../docs/pgmq.md")))
                .results()
                .toList();

        assertThat(statements).isNotEmpty().allSatisfy(statement -> {
            String answer = String.join(", ", db.rows(statement.group(1)));
            assertThat(answer).isEqualTo(statement.group(2) == null ? "" : statement.group(2));
        });
    }
}
