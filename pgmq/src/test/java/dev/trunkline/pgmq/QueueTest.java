package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueTest extends PgmqTest {
    @Test
    void listsKeepTheCaseOfANameAndHowItWasMade() {
        db.run(
                "select pgmq.create_unlogged('Fast'), pgmq.create_partitioned('big'), pgmq.create_non_partitioned('FAST')");

        assertThat(db.rows("select queue_name, is_partitioned, is_unlogged from pgmq.list_queues()"))
                .containsExactly("jobs|false|false", "Fast|false|true", "big|true|false");
        assertThat(db.rows("select * from pgmq.meta")).hasSameElementsAs(db.rows("select * from pgmq.list_queues()"));
        assertThat(idsOf("q_fast")).isEmpty();
    }

    @Test
    void creatingIsTransactionalAndNeitherChangesNorWaitsForAnExistingQueue() {
        Session open = db.begin();
        open.run("select pgmq.create('undone'), pgmq.send('jobs', '1')");
        create("{'max_attempts': 3}");

        db.run("select pgmq.create('jobs')");
        open.run("rollback");

        assertThat(db.rows("select queue, max_attempts from trunkline.queues")).containsExactly("jobs|3");
        refused("42P01", "select from pgmq.q_undone");
    }

    @Test
    void aVoidAnswerIsEmptyAndNotNull() {
        assertThat(db.rows("""
                select pgmq.create('a'), pgmq.create_unlogged('b'), pgmq.create_non_partitioned('c'),
                       pgmq.acquire_queue_lock('a'), pgmq.disable_notify_insert('a')""")).containsExactly("||||");
    }

    @Test
    void racingCreatorsMakeOneQueue() {
        Together.run(6, index -> db.session().run("select pgmq.create('raced')"));

        assertThat(db.rows("select queue_name from pgmq.list_queues()")).containsExactly("jobs", "raced");
    }

    @Test
    void aNameMayHoldAnythingButWhatPgmqRefuses() {
        for (String name : List.of("a\"b c.%I\\", "x".repeat(47), "очередь", "я".repeat(47))) {
            db.run("select pgmq.create(?), pgmq_create(?)", name, name);
            assertThat(db.number("select pgmq.send(?, '1')", name)).isOne();
            assertThat(db.is("select pgmq.drop_queue(?)", name)).isTrue();
        }
        for (String name : List.of("a$", "a;", "a--b", "a''b", "x".repeat(48))) {
            refused("P0001", "select pgmq.create('" + name + "')");
        }
        assertThat(answer("format_table_name('Jobs', 'q')")).isEqualTo("q_jobs");
    }

    @Test
    void purgeKeepsTheArchiveAndTheNumbering() {
        send(3);
        db.run("select pgmq.archive('jobs', 1), pgmq.detach_archive('jobs')");

        assertThat(answer("purge_queue('jobs')")).isEqualTo("2");
        assertThat(idsOf("a_jobs")).containsExactly(1L);
        assertThat(idsOf("send('jobs', '1')")).containsExactly(4L);
    }

    @Test
    void aQueueDroppedThroughEitherApiTakesItsViewsAlong() {
        db.run("select pgmq_create('first'), pgmq.enable_notify_insert('first'), pgmq.bind_topic('#', 'first')");

        assertThat(
                        db.text(
                                "select trunkline.drop_queue('first'), pgmq.drop_queue('jobs', false), pgmq.drop_queue('jobs')"))
                .isEqualTo("true|true|false");
        assertThat(db.rows("select relname from pg_class where relname ~ '^([qa]_|pgmq_|_notified)'"))
                .isEmpty();
        assertThat(db.rows("select * from pgmq.topic_bindings")).isEmpty();
    }

    @Test
    void metricsCountInvisibleMessagesToo() {
        String metrics =
                "select queue_name, queue_length, newest_msg_age_sec < 60, oldest_msg_age_sec / 3600, total_messages, queue_visible_length from pgmq.";
        assertThat(db.text(metrics + "metrics('jobs')")).isEqualTo("jobs|0|null|null|0|0");
        send(4);
        db.run("select pgmq.read('jobs', 30, 1), pgmq.delete('jobs', 4)");
        db.run("update pgmq.q_jobs set enqueued_at = now() - interval '61 minutes' where msg_id = 1");

        assertThat(db.text(metrics + "metrics_all()")).isEqualTo("jobs|3|true|1|4|2");
    }

    @Test
    void theFirstTutorialsRunAsWritten() {
        db.run("select pgmq_create('my_queue')");
        assertThat(db.numbers("select pgmq_send('my_queue', to_jsonb(n)) from generate_series(1, 4) n"))
                .containsExactly(1L, 2L, 3L, 4L);

        assertThat(
                        db.rows(
                                "select msg_id, read_ct, vt > enqueued_at, message from pgmq_read('my_queue', 30, \"limit\" => 2)"))
                .containsExactly("1|1|true|1", "2|1|true|2");
        assertThat(db.rows("select msg_id, read_ct from pgmq_pop('my_queue')")).containsExactly("3|0");
        assertThat(db.text("select pgmq_archive('my_queue', 1), pgmq_delete('my_queue', 2)"))
                .isEqualTo("true|true");
        assertThat(db.text("select msg_id, deleted_at > enqueued_at, message from pgmq_my_queue_archive"))
                .isEqualTo("1|true|1");
    }
}
