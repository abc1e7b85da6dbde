package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.runtime.Resources;
import dev.trunkline.internal.schema.Schema;
import dev.trunkline.pgmq.internal.Import;
import dev.trunkline.pgmq.internal.Import.Counts;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ImportTest extends DatabaseTest {
    private static final List<Counts> ALL = List.of(new Counts("early", 1, 0, 0), new Counts("Orders", 4, 1, 1));

    @BeforeEach
    void makePgmq() throws SQLException {
        Schema.run(db.connection(), Resources.read(ImportTest.class, "described.sql"));
    }

    private Import.Result run(boolean dryRun) {
        return Import.run(new Database(db.pool(config -> {})), dryRun);
    }

    private void assertRefused(String cause) {
        List<String> queues = db.rows("select queue from trunkline.queues");
        assertThatThrownBy(() -> run(false)).hasMessageContaining(cause);
        assertThat(db.is("select relkind = 'r' from pg_class where oid = 'pgmq.q_orders'::regclass"))
                .isTrue();
        assertThat(db.rows("select queue from trunkline.queues")).isEqualTo(queues);
    }

    @Test
    void everythingLooksAsItDidAndWorkGoesOn() {
        assertThat(run(false)).isEqualTo(new Import.Result(ALL, List.of()));

        for (String table : List.of("q_orders", "a_orders", "topic_bindings")) {
            assertThat(db.rows("select * from pgmq." + table))
                    .containsExactlyInAnyOrderElementsOf(db.rows("select * from pgmq_old." + table));
        }
        assertThat(db.rows("select queue_name, is_unlogged, created_at::date from pgmq.list_queues()"))
                .containsExactly("Orders|false|2024-01-01", "early|true|2024-03-01");
        assertThat(db.rows("select msg_id, read_ct from pgmq.read('orders', 30, 9)"))
                .containsExactly("3|2", "5|1");
        assertThat(db.text("select * from pgmq.send_batch_topic('logs.a', '{1}')"))
                .isEqualTo("Orders|7");
        assertThat(db.text("select message from pgmq.pop('early')")).isEqualTo("1.10");
        assertThat(db.text("select throttle_interval_ms from pgmq.list_notify_insert_throttles()"))
                .isEqualTo("500");
        assertThatThrownBy(() -> run(false)).hasMessageContaining("Trunkline's already");
    }

    @Test
    void aDryRunCountsButNeitherChangesAnythingNorWaitsForClients() {
        db.run("drop schema trunkline cascade");
        db.begin().run("delete from pgmq.q_orders");

        assertThat(run(true).queues()).isEqualTo(ALL);

        assertThat(db.is("select to_regnamespace('trunkline') is null and to_regnamespace('pgmq_old') is null"))
                .isTrue();
    }

    @Test
    void anExtensionIsDroppedAndItsTablesAreKept() {
        db.run(
                "insert into pg_extension values (4000000000, 'pgmq', current_user::regrole, 'pgmq'::regnamespace, false, '1.12')");
        for (String member : List.of(
                "table pgmq.meta",
                "table pgmq.q_orders",
                "sequence pgmq.q_orders_msg_id_seq",
                "type pgmq.message_record",
                "function pgmq.detach_archive")) {
            db.run("alter extension pgmq add " + member);
        }

        assertThat(run(false).queues()).isEqualTo(ALL);

        assertThat(db.rows("select from pg_extension where extname = 'pgmq'")).isEmpty();
        assertThat(db.number("select count(*) from pgmq_old.q_orders")).isEqualTo(4);
    }

    @Test
    void aSendThatIsStillOpenIsWaitedForAndImported() {
        Session sender = db.begin();
        sender.run("insert into pgmq.q_orders (vt, message) values (now(), '\"late\"')");
        var importing = CompletableFuture.supplyAsync(() -> run(false));
        awaitSomeoneBlocked();

        sender.run("commit");

        assertThat(importing.join().queues()).contains(new Counts("Orders", 5, 1, 1));
        assertThat(db.text("select message from pgmq.q_orders where msg_id = 7"))
                .isEqualTo("\"late\"");
    }

    @Test
    void whatUsersBuiltOnTheOldTablesIsNamed() {
        String app = db.newRole("app");
        db.run("create view backlog as select count(*) from pgmq.q_orders; grant usage on schema pgmq to " + app);
        db.run("create function audit() returns trigger language plpgsql as 'begin return new; end'");
        db.run("create trigger audited after insert on pgmq.q_orders for each row execute function audit()");
        db.run("create function mine() returns setof pgmq.message_record language sql as 'select 1::bigint'");

        assertThat(run(true).leftBehind())
                .containsExactlyInAnyOrder(
                        "function mine()",
                        "view backlog",
                        "trigger audited on table pgmq.q_orders",
                        "the rights of role " + app);
    }

    @Test
    void aCopyThatComesOutShortChangesNothing() {
        db.run("create function lose() returns trigger language plpgsql as 'begin return null; end'");
        db.run(
                "create trigger lose before insert on trunkline._message for each row when (new.id = 4) execute function lose()");

        assertRefused("messages=3");
    }

    @Test
    void aQueueOfTheSameNameChangesNothing() {
        db.run("select trunkline.create_queue('ORDERS')");

        assertRefused("Trunkline has a queue \"Orders\" too");
    }

    @Test
    void anEarlierImportsTablesAreNotOverwritten() {
        db.run("create schema pgmq_old");

        assertRefused("pgmq_old");
    }

    @Test
    void aDatabaseWithNoPgmqIsToldWhatToDo() {
        db.run("drop schema pgmq cascade");

        assertThatThrownBy(() -> run(false)).hasMessageContainingAll("has no PGMQ", "migrate --pgmq");
    }
}
