package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.Session;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ViewTest extends PgmqTest {
    @Test
    void anUpdateOfVtReturnsTheRowsAndNeverPutsOneBehindTheFloor() {
        send(2);
        db.run("select pgmq.read('jobs', 600, 2)");
        db.run("select trunkline._raise_floor(id, false) from trunkline._queue");

        assertThat(db.rows("""
                update pgmq.q_jobs m set vt = clock_timestamp() + make_interval(secs => given.seconds)
                  from (values (1, 60), (2, -3600), (3, 0)) given (id, seconds) where m.msg_id = given.id
                returning m.msg_id, m.read_ct, m.vt > now() + '50 s', m.message""")).containsExactlyInAnyOrder("1|1|true|1", "2|1|false|2");
        assertThat(idsOf("read('jobs', 30, 9)")).containsExactly(2L);
    }

    @Test
    void rowsCanBeInsertedEditedAndDeleted() {
        send(2);
        db.run("select pgmq.archive('jobs', 1)");

        assertThat(
                        db.text(
                                "insert into pgmq.q_jobs (vt, read_ct, message) select now(), 4, message from pgmq.a_jobs returning msg_id"))
                .isEqualTo("3");
        db.run("update pgmq.q_jobs set message = '\"new\"', headers = '{\"h\": 1}' where msg_id = 3");
        assertThat(db.rows("delete from pgmq.q_jobs where msg_id = 2 returning message"))
                .containsExactly("2");
        assertThat(db.rows("delete from pgmq.a_jobs where archived_at < now() returning msg_id"))
                .containsExactly("1");

        assertThat(db.rows("select msg_id, read_ct, message, headers from pgmq.read('jobs', 30, 9)"))
                .containsExactly("3|5|\"new\"|{\"h\": 1}");
        assertThat(db.rows("select * from trunkline.archived")).isEmpty();
        refused("428C9", "update pgmq.q_jobs set msg_id = 9");
        refused("55000", "delete from pgmq.meta");
    }

    @Test
    void aViewReachesOnlyItsOwnQueue() {
        db.run("select pgmq.create('other'), pgmq.send_batch('other', '{1, 2}'), pgmq.archive('other', 1)");

        db.run("delete from pgmq.q_jobs");
        db.run("delete from pgmq.a_jobs");

        assertThat(idsOf("q_other")).containsExactly(2L);
        assertThat(idsOf("a_other")).containsExactly(1L);
    }

    @Test
    void aReadWrittenByHandSkipsLockedRows() {
        send(2);
        send(20);
        String read = """
                with next as (select msg_id from pgmq.q_jobs where vt <= clock_timestamp() order by msg_id limit 1
                                 for update skip locked)
                update pgmq.q_jobs m set vt = clock_timestamp() + '30 s', read_ct = read_ct + 1
                  from next where m.msg_id = next.msg_id returning m.msg_id, m.read_ct""";

        assertThat(db.begin().rows(read)).containsExactly("1|1");
        assertThat(db.rows(read)).containsExactly("2|1");
        // The lock of a pack's row stands for all of its members.
        assertThat(db.rows(read)).containsExactly("3|1");
        assertThat(db.begin().rows(read)).containsExactly("4|1");
        assertThat(db.rows(read)).isEmpty();
    }

    @Test
    void anUpdateThatCountsAReadLosesToAReadSinceItLooked() {
        send(1);
        Session first = db.begin();
        first.run("select pgmq.read('jobs', 30, 1)");
        Session second = db.session();
        var late = CompletableFuture.supplyAsync(
                () -> second.rows(
                        "update pgmq.q_jobs set vt = now() + '30 s', read_ct = read_ct + 1 where vt <= now() returning msg_id"));
        awaitSomeoneBlocked();

        first.run("commit");

        assertThat(late.join()).isEmpty();
    }
}
