package dev.trunkline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.schema.MigrationScript;
import dev.trunkline.internal.schema.Schema;
import dev.trunkline.support.Session;
import dev.trunkline.support.TestDatabase;
import dev.trunkline.support.Together;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchemaTest {
    private final TestDatabase db = TestDatabase.empty();

    @AfterEach
    void dropDatabase() {
        db.close();
    }

    private Trunkline openAs(String role) {
        return db.closeAtEnd(Trunkline.open(db.pool(config -> config.setJdbcUrl(db.url(role)))));
    }

    @Test
    void ofTenProcessesThatStartAtOnceOneMigrates() {
        var migrations = new AtomicInteger();
        Together.run(10, i -> migrations.addAndGet(Schema.migrate(new Database(db.pool(config -> {}))) ? 1 : 0));

        assertThat(migrations).hasValue(1);
    }

    @Test
    void aLaterStartTakesNoLockThatWorkCouldBlockAndWritesNothing() {
        db.open().queue("jobs", String.class, settings -> settings.maxAttempts(3));
        db.begin().run("""
                select pg_advisory_xact_lock(1414660094, 0);
                lock trunkline._message, trunkline._queue, trunkline._version in exclusive mode""");
        var impatient = db.pool(config -> config.setConnectionInitSql("set lock_timeout = '1s'"));

        try (var later = Trunkline.open(impatient)) {
            assertThat(later.queue("jobs", String.class, settings -> settings.maxAttempts(3))
                            .name())
                    .isEqualTo("jobs");
        }
    }

    @Test
    void withoutMigrationAMissingSchemaIsAnError() {
        assertThatThrownBy(() -> db.open(options -> options.migrate(false)))
                .hasMessageContaining("no trunkline schema");
    }

    @Test
    void aNewerSchemaIsUsedUntilItSaysThatThisLibraryIsTooOld() {
        db.open();
        db.run("update trunkline._version set version = 7");
        assertThat(db.open().stats()).isEmpty();

        db.run("update trunkline._version set oldest_library = 6");
        assertThatThrownBy(db::open).hasMessageContainingAll("at version 7", "written for version " + Schema.VERSION);
    }

    @Test
    void aNewerSchemaIsNeverDowngraded() {
        db.open();
        db.run("alter table trunkline._version alter version set default 7; update trunkline._version set version = 7");
        db.run("create or replace function trunkline.purge(queue text) returns bigint language sql as 'select 77'");

        db.open();
        db.runScript(new MigrationScript(1, false).printed());

        assertThat(db.text("select version, trunkline.purge('any') from trunkline.schema_version()"))
                .isEqualTo("7|77");
        assertThatThrownBy(() -> Schema.migrateWithPgmq(new Database(db.pool(config -> {}))))
                .hasMessageContaining("too new for the pgmq schema");
    }

    @Test
    void aRecordThatIsBehindItsTablesIsBroughtUpToDate() {
        var database = new Database(db.pool(config -> {}));
        Schema.migrate(database);
        db.run("update trunkline._version set version = 0");

        assertThat(Schema.migrate(database)).isTrue();
        assertThat(db.number("select version from trunkline.schema_version()")).isEqualTo(Schema.VERSION);
        assertThat(Schema.migrate(database)).isFalse();
    }

    @Test
    void anOwnerOfOneSchemaInstallsItAndOtherRolesDoOnlyWhatTheyWereGranted() throws Exception {
        String owner = db.newRole("owner");
        String sender = db.newRole("sender");
        String worker = db.newRole("worker");
        db.run("create schema trunkline authorization " + owner);
        openAs(owner).queue("jobs", String.class, settings -> settings.maxAttempts(3));
        db.closeAtEnd(new Session(db.url(owner)))
                .run("select trunkline.grant_access(?, 'send'), trunkline.grant_access(?, 'work')", sender, worker);

        var sending = openAs(sender).queue("jobs", String.class, settings -> settings.maxAttempts(3));
        sending.send("a");
        sending.sendBatch(List.of("b", "c"));
        assertThatThrownBy(() -> sending.receive(1, Duration.ZERO)).hasMessageContaining("permission denied");
        assertThatThrownBy(sending::purge).hasMessageContaining("permission denied");

        var working = openAs(worker).queue("jobs", String.class);
        var handled = new CountDownLatch(3);
        working.worker().start(delivery -> {
            delivery.checkpoint(1);
            handled.countDown();
        });
        handled.await();
        await().until(() -> db.is("select count(*) = 0 from trunkline.messages"));
        assertThatThrownBy(() -> working.send("d")).hasMessageContaining("permission denied");
    }
}
