package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class QueueTest extends DatabaseTest {
    @Test
    public void creatingAgainChangesOnlyTheSettingsNamed() {
        create("{'lease': '2 minutes', 'max_attempts': 3}");
        create("{'max_attempts': 5}");

        assertThat(db.text("select lease, max_attempts, backoff_min, backoff_max from trunkline.queues"))
                .isEqualTo("00:02:00|5|00:00:01|01:00:00");
    }

    @Test
    public void aNameKeepsItsCaseAndStaysText() {
        String name = "Mail'; drop table \"x\" -- %s 🦊";
        db.run("select trunkline.create_queue(?)", name);
        db.run("select trunkline.create_queue(upper(?))", name);
        db.run("select trunkline.send(lower(?), '1')", name);

        assertThat(db.text("select queue, ready from trunkline.stats()")).isEqualTo(name + "|1");
    }

    @Test
    public void manyMayCreateOneQueueAtOnce() {
        Together.run(8, i -> db.session().run("select trunkline.create_queue('jobs', '{\"max_attempts\": 3}')"));

        assertThat(db.rows("select queue, max_attempts from trunkline.queues")).containsExactly("jobs|3");
    }

    @Test
    public void eachQueueHasItsOwnIdsAndMessages() {
        create("{}");
        db.run("select trunkline.create_queue('other')");
        send(3);

        assertThat(db.number("select trunkline.send('other', '\"x\"')")).isEqualTo(1);
        assertThat(db.rows("select body from trunkline.receive('other', 10)")).containsExactly("\"x\"");
    }

    @Test
    public void dropWaitsForOpenSendersAndLeavesNothingBehind() {
        create("{}");
        send(2);
        call("fail", receiveOne(), "'bad'", "permanent => true");
        Session sender = db.begin();
        sender.run("select trunkline.send('jobs', '1')");
        var drop = Together.start(
                1,
                i -> assertThat(db.session().is("select trunkline.drop_queue('JOBS')"))
                        .isTrue());
        awaitSomeoneBlocked();
        sender.run("commit");
        drop.join();

        assertThat(
                        db.text(
                                "select (select count(*) from trunkline._message), (select count(*) from trunkline._dead_letter)"))
                .isEqualTo("0|0");
        assertThat(db.is("select trunkline.drop_queue('jobs')")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"repeatable read", "serializable"})
    public void sendsWorkAtAnyIsolationLevelButReceivingIsRefused(String level) {
        create("{}");
        db.run("set default_transaction_isolation = '" + level + "'");
        send(2);

        assertThatThrownBy(() -> receive(1)).hasMessageContaining("needs READ COMMITTED");
        assertThatThrownBy(() -> ack(new Held(1, 1, 1, ""))).hasMessageContaining("needs READ COMMITTED");
        assertThat(counts()).isEqualTo("2 ready");
    }
}
