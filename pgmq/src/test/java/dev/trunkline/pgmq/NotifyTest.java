package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

class NotifyTest extends PgmqTest {
    private static final String JOBS = "pgmq.q_jobs.INSERT";

    private Session listener;

    @BeforeEach
    void listen() {
        listener = db.session();
        for (String channel : List.of(JOBS, "pgmq.q_Mixed.INSERT", "pgmq.q_mixed.INSERT", "end")) {
            listener.run("listen \"" + channel + "\"");
        }
    }

    /** Notifications come in order of commit, so a last one of its own shows that all have come. */
    private List<String> heard() {
        db.run("notify \"end\"");
        List<String> heard = new ArrayList<>();
        await().until(() -> {
            for (PGNotification one :
                    listener.connection().unwrap(PGConnection.class).getNotifications()) {
                heard.add(one.getName() + one.getParameter());
            }
            return heard.remove("end");
        });
        return heard;
    }

    @Test
    void sendsThroughEitherApiNotifyUntilDisabled() {
        db.run("select pgmq.enable_notify_insert('jobs', 0)");
        db.run("select pgmq.send('jobs', '1')");
        db.run("select pgmq.send_batch('jobs', '{1, 2}')");
        db.run("select trunkline.send('jobs', '1')");
        db.run("select pgmq.read('jobs', 30, 1), pgmq.set_vt('jobs', 1, 0)");
        assertThat(heard()).containsExactly(JOBS, JOBS, JOBS);

        db.run("select pgmq.disable_notify_insert('jobs'), pgmq.disable_notify_insert('nope')");
        db.run("select pgmq.send('jobs', '1')");
        assertThat(heard()).isEmpty();
        assertThat(db.rows("select * from pgmq.list_notify_insert_throttles()")).isEmpty();
    }

    @Test
    void theThrottleHoldsBackNotificationsButNoSender() {
        db.run("select pgmq.enable_notify_insert('jobs'), pgmq.update_notify_insert('jobs', 600000)");
        String throttles =
                "select queue_name, throttle_interval_ms, last_notified_at > 'epoch' from pgmq.list_notify_insert_throttles()";
        assertThat(db.text(throttles)).isEqualTo("jobs|600000|false");
        Session open = db.begin();
        open.run("select pgmq.send('jobs', '1')");

        db.run("select pgmq.send('jobs', '2')");
        open.run("commit");

        assertThat(heard()).containsExactly(JOBS);
        assertThat(db.text(throttles)).isEqualTo("jobs|600000|true");
    }

    @Test
    void aNameWithCapitalsIsHeardInBothSpellings() {
        db.run("select pgmq.create('Mixed'), pgmq.enable_notify_insert('Mixed')");
        db.run("select pgmq.send('mixed', '1')");

        assertThat(heard()).containsExactlyInAnyOrder("pgmq.q_Mixed.INSERT", "pgmq.q_mixed.INSERT");
    }

    @Test
    void mistakesAreRefused() {
        refused("P0001", "select pgmq.enable_notify_insert('nope')");
        refused("P0001", "select pgmq.enable_notify_insert('jobs', -1)");
        refused("P0001", "select pgmq.update_notify_insert('jobs', 5)");
    }
}
