package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class BothApisTest extends PgmqTest {
    record Mail(String address) {}

    @Test
    void anIdleJavaWorkerIsWokenForWhatPgmqSent() {
        List<String> handled = new CopyOnWriteArrayList<>();
        db.open(options -> options.pollInterval(Duration.ofMinutes(10)))
                .queue("jobs", Mail.class)
                .worker()
                .start(delivery -> handled.add(delivery.body().address() + delivery.headers()));
        await().until(() -> db.is("select trunkline._has_idle_worker(id) from trunkline._queue"));

        db.run("select pgmq.send('jobs', '{\"address\": \"a\"}', '{\"h\": 1}'::jsonb), pgmq.send('jobs', null::jsonb)");
        db.run("select pgmq.send_batch('jobs', array['{\"address\": \"b\"}']::jsonb[], array['[]']::jsonb[])");

        awaitCounts("1 dead");
        assertThat(handled).containsExactly("a{h=1}", "b{}");
    }

    @Test
    void pgmqReadsWhatJavaSent() throws Exception {
        MessageQueue<Mail> mails = db.open().queue("Mails", Mail.class);
        db.packBatchesFrom(2);
        mails.sendBatch(List.of(new Mail("a"), new Mail("b")));

        assertThat(db.rows("select message ->> 'address' from pgmq.read('mails', 30, 9)"))
                .containsExactly("a", "b");
        assertThat(db.numbers("update pgmq.q_mails set vt = now() where msg_id = 2 returning msg_id"))
                .containsExactly(2L);
        assertThat(db.numbers("delete from pgmq.q_mails where msg_id = 1 returning msg_id"))
                .containsExactly(1L);
        assertThat(mails.receive(9, Duration.ZERO)).map(Delivery::body).containsExactly(new Mail("b"));
    }

    @Test
    void aReadTakesAwayAnEarlierHoldersToken() {
        send(1);
        Held first = receiveOne();
        letLeaseRunOut(first);

        assertThat(idsOf("read('jobs', 30, 1)")).containsExactly(1L);

        assertThat(ack(first)).isFalse();
    }

    @Test
    void everyReadObeysTrunklinesSettings() {
        send(3);
        db.run("select trunkline.pause('jobs')");
        for (String read :
                List.of("read('jobs', 0, 9)", "read('jobs', 0, 9, '1')", "read_grouped('jobs', 0, 9)", "pop('jobs')")) {
            assertThat(idsOf(read)).as(read).isEmpty();
        }
        db.run("select trunkline.resume('jobs')");
        create("{'max_leased': 2, 'max_attempts': 1}");

        assertThat(idsOf("read_grouped('jobs', 0, 9)")).containsExactly(1L, 2L);
        assertThat(idsOf("read('jobs', 30, 9)")).containsExactly(3L);
        assertThat(counts()).isEqualTo("1 leased, 2 dead");
    }

    @Test
    void keysKeepTheirOrder() {
        send(4, ", keys => '{a, a, b, a}'");
        assertThat(idsOf("read('jobs', 30, 1)")).containsExactly(1L);

        assertThat(idsOf("pop('jobs')")).containsExactly(3L);
        assertThat(idsOf("read('jobs', 30, 9)")).isEmpty();
        db.run("select pgmq.delete('jobs', 1)");
        assertThat(idsOf("pop('jobs', 9)")).containsExactly(2L);
        assertThat(idsOf("read('jobs', 30, 9)")).containsExactly(4L);
    }
}
