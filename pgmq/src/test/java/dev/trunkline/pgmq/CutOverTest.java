package dev.trunkline.pgmq;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.Trunkline;
import dev.trunkline.embedded.TemporaryPostgres;
import dev.trunkline.support.Outside;
import dev.trunkline.support.Replication;
import dev.trunkline.support.Session;
import dev.trunkline.support.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A publication of all tables feeds a subscriber on another server, and then the application moves there. */
class CutOverTest {
    @AutoClose
    private final TestDatabase publisher = TestDatabase.empty();

    @Test
    void theSubscriberNeverStopsAndThenTakesOver() throws Exception {
        Pgmq.install(publisher.pool(config -> {}));
        publisher.run("""
                select trunkline.create_queue('early', '{"archive_for": "7 days", "max_attempts": 1}');
                select trunkline.send_batch('early', '{1, 2, 3}');
                select pgmq.create('late')""");
        var server = publisher.closeAtEnd(TemporaryPostgres.start(
                TestDatabase.programs(),
                "fsync = off",
                "max_sync_workers_per_subscription = 3",
                "wal_retrieve_retry_interval = 50ms"));
        String url = server.newDatabase();
        Session subscriber = publisher.closeAtEnd(new Session(url));
        copyTheSchemaTo(url);

        try (var replication = new Replication(publisher, subscriber, true)) {
            assertThat(Replication.tablesWithNoIdentity(publisher)).isEmpty();
            replication.awaitCatchingUp();
            workAsEver();
            replication.awaitCatchingUp();
        }

        assertThat(subscriber.rows("select queue, id, state from trunkline.messages order by 1, 2"))
                .containsExactly("early|3|ready", "late|1|leased", "late|2|ready", "packed|1|ready", "packed|2|ready");
        assertThat(subscriber.numbers("select id from trunkline.archived")).containsExactly(2L);
        takeOver(url, subscriber);
    }

    private void copyTheSchemaTo(String url) throws Exception {
        String folder = System.getenv("TRUNKLINE_TEST_PG_BIN");
        Outside.require(folder != null, "TRUNKLINE_TEST_PG_BIN names no folder with pg_dump");
        List<Process> copy = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder(
                        Path.of(folder, "pg_dump").toString(),
                        "--schema-only",
                        publisher.url().substring("jdbc:".length())),
                new ProcessBuilder(
                                Path.of(folder, "psql").toString(),
                                "--no-psqlrc",
                                "--quiet",
                                "--set",
                                "ON_ERROR_STOP=1",
                                url.substring("jdbc:".length()))
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)));
        for (Process process : copy) {
            assertThat(process.waitFor()).isZero();
        }
    }

    private void workAsEver() {
        publisher.run("select trunkline.maintain(), pgmq.drop_queue('late')");
        publisher.run("select trunkline.fail('early', id, token, 'no') from trunkline.receive('early')");
        publisher.run("select trunkline.ack('early', id, token) from trunkline.receive('early')");
        publisher.run(
                "select pgmq.create('late'), pgmq.enable_notify_insert('late'), pgmq.send_batch('late', '{1, 2}')");
        publisher.run("select trunkline.receive('late', 1, '1 hour')");
        publisher.run(
                "select trunkline.create_queue('packed', '{\"packed\": true}'), trunkline.send_batch('packed', '{1, 2}')");
        publisher.run("select trunkline.create_queue('brief', '{\"archive_for\": \"1 ms\"}'), trunkline.maintain()");
        publisher.run("select pgmq.archive('brief', pgmq.send('brief', '1'))");
        publisher.run("update trunkline._archive_window set ends_at = ends_at - interval '3 days'");
        for (int second : List.of(0, 10, 1000)) {
            publisher.run(
                    "select trunkline._report('one', 'here', '[{}]', '[]'), trunkline._sample(now() + make_interval(secs => ?), 0)",
                    second);
        }
        await().until(() -> !publisher.is("select trunkline.maintain()"));
        publisher.run("select trunkline.drop_queue('brief')");
    }

    private void takeOver(String url, Session subscriber) {
        assertThat(subscriber.number("select pgmq.send('late', '3')")).isEqualTo(3);
        assertThat(subscriber.text("select trunkline.send('early', '4'), trunkline.send('packed', '3')"))
                .isEqualTo("4|3");
        assertThat(subscriber.numbers("select msg_id from pgmq.q_late order by 1"))
                .containsExactly(1L, 2L, 3L);
        var pool = publisher.closeAtEnd(new HikariDataSource());
        pool.setJdbcUrl(url);
        var trunkline = publisher.closeAtEnd(Trunkline.open(pool));
        trunkline.queue("newest", Integer.class).send(1);
        List<String> handled = new CopyOnWriteArrayList<>();
        for (String queue : List.of("early", "late", "packed", "newest")) {
            trunkline.queue(queue, Integer.class).worker().start(delivery -> {
                handled.add(queue + " " + delivery.body());
                if (queue.equals("early")) {
                    throw new IOException("no");
                }
            });
        }

        await().atMost(ofSeconds(60)).untilAsserted(() -> {
            assertThat(handled)
                    .containsExactlyInAnyOrder(
                            "early 3", "early 4", "late 2", "late 3", "packed 1", "packed 2", "packed 3", "newest 1");
            assertThat(subscriber.numbers("select id from trunkline.dead_letters order by id"))
                    .containsExactly(1L, 3L, 4L);
        });
    }
}
