package dev.trunkline.sql;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.Trunkline;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Causes each finding. Where the advice is a statement, it is run, and must make the finding go. */
class DoctorTest extends DatabaseTest {
    private static final String NONE = "0";
    private static final String LONG = "1 hour";

    @BeforeEach
    void createQueue() {
        create("{}");
    }

    /** Each as "severity|finding|advice|queue". */
    private static List<String> findings(Session session, String kind, String patience) {
        return session.rows(
                "select severity, finding, advice, queue from trunkline.doctor(?) where kind = ?", patience, kind);
    }

    private List<String> findings(String kind, String patience) {
        return findings(db, kind, patience);
    }

    private String theFinding(String kind, String patience) {
        List<String> found = findings(kind, patience);
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    @Test
    void aPublishedTableWithNoReplicaIdentityIsAProblem() {
        db.run("create publication everything for all tables");
        assertThat(findings("replication", LONG)).isEmpty();

        db.run("alter table trunkline._history replica identity default");
        String finding = theFinding("replication", LONG);
        assertThat(finding).startsWith("problem|Table trunkline._history is published");

        db.run(finding.substring(finding.indexOf("alter table"), finding.lastIndexOf(';')));
        assertThat(findings("replication", LONG)).isEmpty();
    }

    @Test
    void tooManyRelationsForADumpAreANoteAndThenAProblem() {
        assertThat(findings("locks", LONG)).isEmpty();
        long relations =
                db.number("select count(*) from pg_class where relkind in ('r', 'p', 'S', 'v') and oid >= 16384");
        // As if the server had been started with room for so many.
        String definition = db.text("select pg_get_functiondef('trunkline._lock_shortage'::regproc)");
        String room = "(select current_setting('max_locks_per_transaction')::int";
        assertThat(definition).containsOnlyOnce(room);
        db.run(definition.replace(room, "(select " + (relations + 1) + " + 0"));

        assertThat(theFinding("locks", LONG))
                .startsWith("note|This database has " + relations)
                .contains("max_locks_per_transaction = ");
        db.run("select trunkline.create_queue('one'), trunkline.create_queue('two')");
        assertThat(theFinding("locks", LONG)).startsWith("problem|");
    }

    /** Autovacuum may be among the blockers for a moment. */
    private static List<String> blockers(Session session, String named, String patience) {
        return findings(session, "vacuum_blocked", patience).stream()
                .filter(finding -> finding.contains(named))
                .toList();
    }

    private void follow(String finding, String firstWord) {
        var statement = Pattern.compile(firstWord + " [^;]*;").matcher(finding);
        assertThat(statement.find()).as(finding).isTrue();
        db.run(statement.group());
    }

    private static String nameOf(Session session) {
        return "Session " + session.number("select pg_backend_pid()") + " (";
    }

    private void letTransactionsPass(int count) {
        db.run("do $$ begin for i in 1.." + count + " loop perform pg_current_xact_id(); commit; end loop; end $$");
    }

    @Test
    void aQueueAtWorkShowsOnlyThatTheTestServerHasFsyncOff() {
        send(10);
        ackAll(db, receive(5));

        assertThat(db.rows("select severity, kind, finding from trunkline.doctor()"))
                .singleElement()
                .asString()
                .startsWith("problem|setting|fsync is off");
    }

    @Test
    void failuresAreAProblemOnlyIfTheyAreMostOfWhatHappens() {
        String failEvery = """
                select case when id % ? = 0 then trunkline.fail('jobs', id, token, 'no', permanent => true)
                            else trunkline.ack('jobs', id, token) end from trunkline.receive('jobs', 100)""";
        send(40);
        db.run(failEvery, 10);
        assertThat(findings("failing", LONG)).isEmpty();

        send(40);
        db.run(failEvery, 1);
        assertThat(theFinding("failing", LONG)).startsWith("problem|Most messages of queue jobs fail: 44 died");

        db.run("insert into trunkline._history (at, queue_id, seconds, acknowledged) values (now(), 1, 0, 45)");
        assertThat(findings("failing", LONG)).isEmpty();
    }

    @Test
    void aSnapshotHeldOpenUnderLoadIsNamedAndItsQueryIsNot() {
        Session report = db.session();
        String name = nameOf(report);
        report.run("set application_name = 'nightly report'");
        report.run("begin isolation level repeatable read; select 'a secret'");
        for (int i = 0; i < 20; i++) {
            send(100);
            ackAll(db, receive(100));
        }

        assertThat(blockers(db, name, LONG)).isEmpty();
        String finding = blockers(db, name, NONE).get(0);
        assertThat(finding).startsWith("problem|").contains("nightly report").doesNotContain("secret");
        follow(finding, "select");
        await().until(() -> blockers(db, name, NONE).isEmpty());
    }

    @Test
    void anOpenWriteInAnotherDatabaseBlocksButASnapshotThereDoesNot() {
        Session elsewhere = db.closeAtEnd(new Session(db.url().replaceFirst("/test_\\d+", "/postgres")));
        String name = nameOf(elsewhere);
        elsewhere.run("begin isolation level repeatable read; select 1");
        assertThat(blockers(db, name, NONE)).isEmpty();

        elsewhere.run("select pg_current_xact_id()");
        assertThat(blockers(db, name, NONE)).singleElement().asString().contains("database postgres");
    }

    @Test
    void anOwnerWhoIsNotToldTheAgeOfASessionJudgesItByTheTransactionsSince() {
        String owner = db.newRole("owner");
        db.run("drop schema trunkline cascade; create schema trunkline authorization " + owner);
        Trunkline.open(db.pool(config -> config.setJdbcUrl(db.url(owner)))).close();
        Session asOwner = db.closeAtEnd(new Session(db.url(owner)));
        Session report = db.session();
        String name = nameOf(report);
        report.run("begin isolation level repeatable read; select 1");

        assertThat(blockers(asOwner, name, NONE)).isEmpty();
        letTransactionsPass(10_000);
        assertThat(blockers(asOwner, name, NONE)).singleElement().asString().startsWith("note|");
        letTransactionsPass(90_000);
        assertThat(blockers(asOwner, name, NONE)).singleElement().asString().startsWith("problem|");
    }

    @Test
    void aPreparedTransactionIsNamedAsABlockerAndAsASender() {
        db.begin()
                .run(
                        "set local trunkline.notify = off; select trunkline.send('jobs', '1'); prepare transaction 'it''s'");
        List<String> asBlocker;
        try {
            letPass(ofMillis(5));
            asBlocker = blockers(db, "Prepared transaction 'it''s'", NONE);
            assertThat(theFinding("open_sender", NONE))
                    .startsWith("problem|A prepared transaction wrote to queue jobs");
        } finally {
            db.run("rollback prepared 'it''s'");
        }
        assertThat(asBlocker).singleElement().asString().contains("problem|", "rollback prepared 'it''s';");
    }

    @Test
    void aSlotThatNobodyReadsIsNamed() {
        db.run("select pg_create_logical_replication_slot('forgotten', 'pgoutput')");

        String finding =
                blockers(db, "Replication slot forgotten (not in use)", LONG).get(0);
        assertThat(finding).startsWith("problem|");
        follow(finding, "select");
        assertThat(blockers(db, "forgotten", NONE)).isEmpty();
    }

    @Test
    void anOpenSenderIsNamedWithItsQueue() {
        Session sender = db.begin();
        sender.run("select trunkline.send('jobs', '1')");
        letPass(ofMillis(5));

        assertThat(findings("open_sender", LONG)).isEmpty();
        assertThat(theFinding("open_sender", NONE))
                .startsWith("problem|" + nameOf(sender))
                .endsWith("|jobs");
        sender.run("commit");
        assertThat(findings("open_sender", NONE)).isEmpty();
    }

    @Test
    void aBacklogIsAProblemOnlyWithNoWorkerAndNoPause() {
        send(1, ", delay => '1 hour'");
        assertThat(findings("no_worker", NONE)).isEmpty();

        send(3);
        assertThat(findings("no_worker", LONG)).isEmpty();
        assertThat(theFinding("no_worker", NONE))
                .startsWith("problem|Queue jobs")
                .endsWith("|jobs");

        Held held = receiveOne();
        assertThat(findings("no_worker", NONE)).isEmpty();
        assertThat(theFinding("backlog", NONE)).startsWith("note|");

        letLeaseRunOut(held);
        assertThat(findings("no_worker", NONE)).hasSize(1);

        db.run("select trunkline.pause('jobs')");
        assertThat(findings("no_worker", NONE)).isEmpty();
        assertThat(theFinding("paused", NONE)).startsWith("note|");
    }

    @Test
    void aWorkerThatIsBetweenTwoMessagesCounts() {
        countNoScanAsSlow();
        send(3);
        db.run("update trunkline._message set visible_at = visible_at - interval '2 hours'");
        assertThat(findings("no_worker", LONG)).hasSize(1);

        ack(receiveOne());
        assertThat(findings("no_worker", LONG)).isEmpty();
        assertThat(theFinding("backlog", LONG)).contains("for 2 h");
    }

    @Test
    void aWorkerThatWaitsForTheRateLimitCounts() {
        create("{'rate_limit': 1, 'rate_period': '1 hour'}");
        send(2);
        ack(receiveOne());

        assertThat(findings("no_worker", NONE)).isEmpty();
        assertThat(findings("backlog", NONE)).hasSize(1);
    }

    @Test
    void maintenanceThatDoesNotRunIsAProblemOnceThereAreMessages() {
        assertThat(findings("maintenance", LONG)).isEmpty();
        db.run("update trunkline._queue set created_at = created_at - interval '2 hours'");
        assertThat(theFinding("maintenance", LONG)).startsWith("note|Maintenance has not run for 2 h");
        send(1);
        assertThat(theFinding("maintenance", LONG)).startsWith("problem|");

        await().until(() -> !db.is("select trunkline.maintain()"));
        assertThat(findings("maintenance", LONG)).isEmpty();
    }

    @Test
    void aScheduleThatNothingFiresIsAProblem() {
        db.run("""
                select trunkline._declare_schedule('hourly', 'jobs', null, null, '1 hour', 'once',
                                                   now() - interval '10 minutes', '1', null, 3, null, null)""");

        assertThat(findings("schedule", LONG)).isEmpty();
        assertThat(theFinding("schedule", NONE)).startsWith("problem|Schedule hourly was due 10 min ago");
    }

    @Test
    void aScheduleInAnUnknownZoneIsNotBlamedOnTheWorkers() {
        db.run("""
                select trunkline._declare_schedule(zone, 'jobs', '0 3 * * *', zone, null, 'once',
                                                   now() - interval '10 minutes', '1', null, 3, null, null)
                  from unnest('{Mars/Olympus, Europe/Berlin, UTC, Z, +02:00, GMT-03:30}'::text[]) zone""");

        assertThat(findings("schedule", NONE))
                .hasSize(6)
                .filteredOn(finding -> !finding.contains("Keep a worker"))
                .singleElement()
                .asString()
                .contains("its time zone Mars/Olympus is unknown", "Set the schedule again");
    }

    @Test
    void deadLettersAreCountedUpToAThousand() {
        String failAll =
                "select trunkline.fail('jobs', id, token, 'x', permanent => true) from trunkline.receive('jobs', 1000)";
        send(2);
        db.run(failAll);
        assertThat(theFinding("dead_letters", LONG)).startsWith("note|Queue jobs has 2 dead letters.");

        send(1000);
        db.run(failAll);
        assertThat(theFinding("dead_letters", LONG)).contains("over 1000");
    }

    @Test
    void deadRowsAndATurnedOffAutovacuumAreFound() {
        db.run("alter table trunkline._once set (autovacuum_enabled = off)");
        // A session reports its counts at the latest when it ends.
        try (Session churn = new Session(db.url())) {
            churn.run("insert into trunkline._once select now(), 1, generate_series(1, 100000)");
            churn.run("delete from trunkline._once");
        }

        await().until(() -> !findings("bloat", NONE).isEmpty());
        assertThat(theFinding("bloat", LONG)).startsWith("note|");
        String bloat = theFinding("bloat", NONE);
        assertThat(bloat).startsWith("problem|Table trunkline._once has about 100000 dead rows");
        follow(bloat.substring(bloat.indexOf("then:")), "vacuum");
        await().until(() -> findings("bloat", NONE).isEmpty());

        follow(findings("setting", LONG).toString(), "alter table");
        assertThat(findings("setting", LONG).toString()).doesNotContain("_once");
    }

    @Test
    void aTableThatIsMostlyEmptySpaceIsANote() {
        db.run("alter table trunkline._once set (fillfactor = 10)");
        db.run("insert into trunkline._once select now(), 1, repeat('x', 500) || generate_series(1, 8200)");
        db.run("delete from trunkline._once");
        db.run("analyze trunkline._once");

        String finding = theFinding("bloat", LONG);
        assertThat(finding).startsWith("note|Table trunkline._once takes 64 MB");
        follow(finding, "vacuum full");
        assertThat(findings("bloat", LONG)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"autovacuum, off, problem", "full_page_writes, off, note", "autovacuum_naptime, 1h, note"})
    void aHarmfulSettingOfTheServerIsFound(String name, String value, String severity) {
        String start = severity + "|" + name + " is " + value;
        try {
            db.run("alter system set " + name + " = '" + value + "'");
            db.run("select pg_reload_conf()");
            await().untilAsserted(() -> assertThat(findings("setting", LONG))
                    .anyMatch(finding -> finding.startsWith(start) && finding.contains("alter system set " + name)));
        } finally {
            db.run("alter system reset " + name);
            db.run("select pg_reload_conf()");
            await().until(() -> findings("setting", LONG).size() == 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "synchronous_commit, off, problem",
        "track_counts, off, problem",
        "default_transaction_isolation, serializable, note"
    })
    void aHarmfulSettingOfTheDatabaseIsFound(String name, String value, String severity) {
        db.run("alter database " + db.text("select current_database()") + " set " + name + " = '" + value + "'");

        assertThat(findings(db.session(), "setting", LONG))
                .anyMatch(finding -> finding.startsWith(severity + "|" + name + " is " + value)
                        && finding.contains("for the database"));
    }

    @Test
    void theCostDoesNotGrowWithTheBacklog() {
        String doctor = "select * from trunkline.doctor('0')";
        send(1000);
        db.run(doctor);
        long small = db.buffers(doctor);
        for (int i = 0; i < 50; i++) {
            send(1000);
        }

        assertThat(db.buffers(doctor)).isLessThan(small + 200);
    }

    @Test
    void aRoleThatMayReadCanAskInAReadOnlyTransaction() {
        String reader = db.newRole("reader");
        db.run("select trunkline.grant_access(?, 'read')", reader);
        send(1);
        Session session = db.closeAtEnd(new Session(db.url(reader)));
        session.run("begin read only");

        assertThat(findings(session, "no_worker", NONE)).hasSize(1);
    }

    @Test
    void namesCannotDriveATerminal() {
        db.begin().run("prepare transaction E'a\\033[2Jb'");
        try {
            assertThat(blockers(db, "a?[2Jb", NONE)).singleElement().asString().doesNotContain("\033");
        } finally {
            db.run("rollback prepared E'a\\033[2Jb'");
        }
    }

    @Test
    void aNegativePatienceIsRefused() {
        assertThatThrownBy(() -> findings("bloat", "-1 s")).hasMessageContainingAll("22023", "patience");
    }
}
