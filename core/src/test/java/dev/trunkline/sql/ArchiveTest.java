package dev.trunkline.sql;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

public class ArchiveTest extends DatabaseTest {
    private void maintain() {
        await().until(() -> !db.is("select trunkline.maintain()"));
    }

    private List<String> partitionsInUse() {
        return db.rows(
                "select distinct regexp_replace(tableoid::regclass::text, '\\d+', 'n') from trunkline._archive order by 1");
    }

    @Test
    public void theArchiveKeepsWhatWasAcknowledgedWithHowLongItWaitedAndRan() {
        create("{'archive_for': '7 days'}");
        send(3);
        letPass(ofMillis(200));
        List<Held> held = receive(3);
        letPass(ofMillis(100));
        db.run("select trunkline.cancel('jobs', ?)", held.get(2).id());
        ackAll(db, held);

        assertThat(db.rows("""
                        select state, body, attempt, waited >= '200 ms', ran >= '100 ms',
                               enqueued_at + waited + ran = finished_at, expires_at = finished_at + '7 days'
                          from trunkline.archived order by id"""))
                .containsExactly("archived|1|1|true|true|true|true", "archived|2|1|true|true|true|true");
    }

    @Test
    public void oneMessageCanBeArchivedOnRequest() {
        create("{}");
        send(3);
        List<Held> held = receive(3);

        assertThat(call("archive", held.get(1))).isEqualTo("true");
        assertThat(call("archive", held.get(1))).isEqualTo("false");
        ackAll(db, held);
        assertThat(db.rows("select body, expires_at from trunkline.archived")).containsExactly("2|infinity");
    }

    @Test
    public void anAcknowledgementNeedsNoPartAndUsesOneOnceMaintenanceHasGivenIt() {
        create("{'archive_for': '7 days'}");
        send(2);
        ack(receiveOne());
        maintain();
        ack(receiveOne());

        assertThat(partitionsInUse()).containsExactly("trunkline._archive_part_n", "trunkline._archive_rest");
    }

    @Test
    public void whatHasExpiredIsHiddenAndThenRemovedButMaintenanceWaitsForNoReader() {
        create("{'archive_for': '1 ms'}");
        send(2);
        ackAll(db, receive(2));
        db.run("create table trunkline._archive_20010101 partition of trunkline._archive for values in ('2001-01-01')");
        letPass(ofMillis(1));
        assertThat(db.rows("select from trunkline.archived")).isEmpty();
        assertThat(db.number("select trunkline.replay_range('jobs', '-infinity')"))
                .isZero();

        Session reader = db.begin();
        reader.run("select from trunkline.archived");
        maintain();
        assertThat(db.text("select to_regclass('trunkline._archive_20010101')")).isNotEqualTo("null");
        reader.run("commit; update trunkline._archive_upkeep set failed_at = failed_at - interval '1 minute'");
        maintain();
        assertThat(db.text("select to_regclass('trunkline._archive_20010101')")).isEqualTo("null");
        assertThat(partitionsInUse()).isEmpty();
    }

    @Test
    public void aPartIsEmptiedAtTheEndOfItsWindowAndUsedAgainAndNoTableIsEverMade() {
        String tables = "select oid::regclass from pg_class where relkind = 'r' order by oid";
        List<String> before = db.rows(tables);
        create("{'archive_for': '7 days'}");
        db.run("select trunkline.create_queue('long', '{\"archive_for\": \"90 days\"}')");
        maintain();
        send(3);
        ackAll(db, receive(3));
        db.run(
                "select trunkline.send('long', '7'); select trunkline.ack('long', id, token) from trunkline.receive('long')");
        assertThat(db.rows("""
                select w.ends_at between a.expires_at and a.expires_at + (a.expires_at - a.finished_at) / 3
                  from trunkline._archive a join trunkline._archive_window w on w.part = a.expires_on - date '0001-01-01'""")).containsExactly("true", "true", "true", "true");
        String part = db.text("select distinct tableoid::regclass from trunkline._archive where queue_id = 1");

        db.run("update trunkline._archive_window set ends_at = ends_at - interval '20 days'");
        maintain();

        assertThat(db.rows("select body from trunkline._archive")).containsExactly("7");
        assertThat(db.number("select pg_relation_size(?::regclass)", part)).isZero();
        db.run("update trunkline._upkeep set next_at = '-infinity'");
        maintain();
        send(1);
        ack(receiveOne());
        assertThat(db.text("select tableoid::regclass from trunkline._archive where queue_id = 1"))
                .isEqualTo(part);
        assertThat(db.rows(tables)).isEqualTo(before);
    }

    @Test
    public void aPartThatHasRowsButHasLostItsWindowIsNotGivenOutToBeEmptiedSooner() {
        create("{'archive_for': '90 days'}");
        maintain();
        send(1);
        ack(receiveOne());
        db.run("delete from trunkline._archive_window; update trunkline._upkeep set next_at = '-infinity'");
        create("{'archive_for': '1 hour'}");
        maintain();

        db.run("update trunkline._archive_window set ends_at = ends_at - interval '3 days'");
        maintain();

        assertThat(db.rows("select from trunkline.archived")).hasSize(1);
    }

    @Test
    public void withEveryPartInUseTheRestHoldsIt() {
        db.run("insert into trunkline._archive_window select generate_series(1, 16), now() + '1 year'");
        create("{'archive_for': '7 days'}");
        maintain();
        send(1);
        ack(receiveOne());

        assertThat(partitionsInUse()).containsExactly("trunkline._archive_rest");
    }

    @Test
    public void replaySendsCopiesByIdOrByTime() {
        create("{'archive_for': '1 day'}");
        List<Long> sent = send(4, ", priority => 2, keys => '{a,b,c,d}'");
        List<Held> held = receive(4);
        ackAll(db, held.subList(0, 2));
        String between = db.text("select clock_timestamp()");
        ackAll(db, held.subList(2, 4));

        assertThat(db.text(
                        "select trunkline.replay('jobs', null), trunkline.replay('jobs', array[?, ?, 999999])",
                        sent.get(1),
                        sent.get(1)))
                .isEqualTo("0|1");
        assertThat(db.number("select trunkline.replay_range('jobs', ?)", between))
                .isEqualTo(2);
        assertThat(db.rows(
                        "select body, key, priority, attempt from trunkline.messages where id > ? order by id",
                        sent.get(3)))
                .containsExactly("2|b|2|0", "3|c|2|0", "4|d|2|0");
        assertThat(db.rows("select from trunkline.archived")).hasSize(4);
    }
}
