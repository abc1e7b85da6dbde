package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.Session;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** With nobody to call maintain(). */
class UnattendedTest extends PgmqTest {
    private long archivedRows() {
        return db.number("select count(*) from trunkline._archive");
    }

    @Test
    void aRetentionBoundsTheArchiveButDropsNoUnreadMessage() {
        db.run(
                "select pgmq.create_partitioned('brief', '1 day', '10 milliseconds'), pgmq.send('brief', '\"unread\"', 600)");
        db.run("select pgmq.archive('jobs', pgmq.send('jobs', '1'))");

        // More than one step's worth, from a client that never reads.
        for (int batch = 0; batch < 12; batch++) {
            db.run(
                    "select pgmq.archive('brief', array(select pgmq.send_batch('brief', array_fill('1'::jsonb, '{1000}'))))");
        }

        // Only one such call in a hundred looks at the upkeep.
        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            db.run("select pgmq.archive('brief', pgmq.send('brief', '1'))");
            return archivedRows() < 100;
        });
        assertThat(db.rows("select message from pgmq.q_brief")).containsExactly("\"unread\"");
        assertThat(idsOf("a_jobs")).containsExactly(1L);
    }

    @Test
    void convertingAnArchiveBoundsWhatIsInItByATimeButNotByACount() {
        send(2);
        db.run("select pgmq.archive('jobs', 1), pgmq.convert_archive_partitioned('jobs', '10', '1')");
        assertThat(idsOf("a_jobs")).containsExactly(1L);

        db.run("select pgmq.convert_archive_partitioned('jobs', '1 day', '1 millisecond')");
        db.run("select pgmq.delete('jobs', 2)");
        assertThat(archivedRows()).isOne();

        await().until(() -> idsOf("read('jobs', 30, 1)").isEmpty() && archivedRows() == 0);
    }

    @Test
    void readsFindAMessageThatAMistakePutBehindTheFloor() {
        db.run("select pgmq.send('jobs', '1', 600)");
        db.run("select trunkline._raise_floor(id, false) from trunkline._queue");
        db.run("update trunkline._message set visible_at = now() - interval '1 day'");
        assertThat(receive(1)).isEmpty();

        await().until(() -> idsOf("read_with_poll('jobs', 30, 1, 0)").equals(List.of(1L)));
    }

    @Test
    void aReadCostsNoMoreUnderAnOldSnapshot() {
        Session report = db.session();
        report.run("begin isolation level repeatable read");
        report.run("select from pg_class");
        for (int batch = 0; batch < 30; batch++) {
            db.run("select pgmq.send_batch('jobs', array_fill('1'::jsonb, '{1000}'))");
            db.run("select pgmq.delete('jobs', array(select msg_id from pgmq.read('jobs', 1, 1000)))");
        }

        // Reads raise the floor now and then. Without it, each would pass some 900 pages.
        // A grouped read must see invisible messages, so it passes the deleted ones until their vt is over.
        for (String read : List.of("read('jobs', 30, 1)", "read('jobs', 30, 1, '1')", "read_grouped('jobs', 30, 1)")) {
            await().until(() -> {
                long id = idsOf("send('jobs', '1')").get(0);
                long pages = db.buffers("select * from pgmq." + read);
                db.run("select pgmq.delete('jobs', ?)", id);
                return pages < 100;
            });
        }
    }
}
