package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What thousands of queues cost: in relations, in locks and in maintenance. */
class ManyQueuesTest extends DatabaseTest {
    private void createQueues(int first, int last) {
        for (int from = first; from <= last; from += 500) {
            db.run(
                    "select trunkline.create_queue('q' || n) from generate_series(?::int, ?) n",
                    from,
                    Math.min(from + 499, last));
        }
    }

    private List<String> sequences() {
        return db.rows(
                "select sequencename from pg_sequences where schemaname = 'trunkline' and sequencename ~ '\\d$'");
    }

    private void maintain() {
        await().until(() -> !db.is("select trunkline.maintain()"));
    }

    /** How many rows of _upkeep one visit to each queue reads. */
    private long rowsReadByAPass() {
        db.run("update trunkline._upkeep set next_at = '-infinity'");
        Session pass = db.begin();
        while (pass.is(
                "select n_tup_upd < (select count(*) from trunkline._queue) from pg_stat_xact_all_tables where relid = 'trunkline._upkeep'::regclass")) {
            pass.run("select trunkline.maintain()");
        }
        long read = pass.number(
                "select seq_tup_read + idx_tup_fetch from pg_stat_xact_all_tables where relid = 'trunkline._upkeep'::regclass");
        pass.run("commit");
        return read;
    }

    @Test
    void aPassOfMaintenanceReadsAFewRowsForEachQueue() {
        createQueues(1, 300);

        assertThat(rowsReadByAPass()).isBetween(300L, 300L * 20);
    }

    @Test
    @Tag("long")
    void soDoesOneOverTenThousandAndOneTransactionCanSendToThemAll() {
        createQueues(1, 10_000);

        assertThat(rowsReadByAPass()).isBetween(10_000L, 10_000L * 20);
        assertThat(db.number("select count(trunkline.send(queue, '1')) from trunkline.queues"))
                .isEqualTo(10_000);
    }

    @Test
    void aQueueHasOneSequenceAndTwentyShareAnotherWhichGoWithThem() {
        createQueues(1, 59);
        assertThat(sequences()).hasSize(59);
        db.run("select trunkline._watch(array_agg(queue), array_agg(0), true) from trunkline.queues");
        assertThat(sequences()).hasSize(59 + 3);

        db.run("select trunkline.drop_queue(queue) from trunkline.queues where queue <> 'q1'");

        await().untilAsserted(() -> {
            maintain();
            assertThat(sequences()).containsExactlyInAnyOrder("_ids_1", "_wake_ups_0", "_wake_ups_2");
        });
    }

    @Test
    void thoseOfVersionOneGoAFewAtATimeButNotDuringADump() {
        db.runScript(
                "do $$ begin for n in 1..30 loop execute 'create sequence trunkline._wakes_' || n; end loop; end $$");
        Session dump = db.begin();
        dump.run("lock trunkline._version in access share mode");
        maintain();
        assertThat(sequences()).hasSize(30);

        dump.run("commit");
        await().until(() -> db.is("select trunkline.maintain()"));
        assertThat(sequences()).hasSize(10);
        await().until(() -> !db.is("select trunkline.maintain()") && sequences().isEmpty());
    }
}
