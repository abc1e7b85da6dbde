package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.PermanentFailureException;
import dev.trunkline.Trunkline;
import dev.trunkline.support.DatabaseTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HistoryTest extends DatabaseTest {
    private String start;

    @BeforeEach
    void createOldQueue() {
        create("{}");
        db.run("update trunkline._queue set created_at = now() - interval '30 days'");
        start = db.text("select date_bin('1 minute', now() - interval '5 minutes', 'epoch')");
    }

    @Test
    void ratesCountSqlClientsAndEachPeriodIsSampledOnce() {
        sample(0);
        send(100);
        ackAll(db, receive(30));
        sample(10);
        send(5);
        sample(10);
        ackAll(db, receive(75));
        sample(20);

        assertThat(history("ready, rate_in::float8, rate_out::float8"))
                .containsExactly("0|0|0", "70|10|3", "0|0.5|7.5");
    }

    @Test
    void aReportInAnotherPeriodThanItsWorkAddsNothingToTheRates() {
        sample(0);
        send(500);
        sample(10);
        db.run(
                "insert into trunkline._history (at, queue_id, seconds, acknowledged, died) values (?::timestamptz + '10 s', 1, 0, 364, 0)",
                start);
        ackAll(db, receive(500));
        sample(20);

        assertThat(history("rate_in::float8, rate_out::float8")).containsExactly("0|0", "50|0", "0|50");
    }

    @Test
    void aLastReportIsOfThePeriodThatIsUnderWay() {
        // Only in the first half of a period would a report at a tick go to the one before.
        await().until(() -> db.is("select extract(epoch from clock_timestamp()) % 10 < 4"));
        String before = db.text("select date_bin('10 s', clock_timestamp(), 'epoch')");
        db.run(
                "select trunkline._report('i', null, null, '[{\"queue\": \"jobs\", \"failed\": 1, \"closing\": true}]')");

        assertThat(db.is("select at >= ?::timestamptz from trunkline._history", before))
                .isTrue();
    }

    @Test
    void whatHappenedWhileNothingSampledIsNoSpike() {
        sample(0);
        send(100);
        sample(60);

        assertThat(history("ready, rate_in::float8")).containsExactly("0|0", "100|0");
    }

    @Test
    void nineDaysOfHistoryAreFewRowsWithTheSameTotals() {
        // A report every 10 minutes, merged at every 6 hours and at the end.
        db.run("""
                do $$
                declare
                  moment timestamptz;
                begin
                  for n in reverse 9 * 144..0 loop
                    moment := date_bin('10 s', now(), 'epoch') - n * interval '10 minutes';
                    insert into trunkline._history (at, queue_id, seconds, acknowledged, runs)
                    values (moment - interval '10 s', 1, 0, 5, '{"40": 4, "80": 1}');
                    if n % 36 = 0 then
                      perform trunkline._age_history(moment);
                    end if;
                  end loop;
                end $$""");

        assertThat(db.number("select count(*) from trunkline._history")).isLessThan(330);
        assertThat(
                        db.is(
                                "select min(at) between now() - interval '8 days 1 min' and now() - interval '7 days' from trunkline._history"))
                .isTrue();
        assertThat(db.rows("select distinct acknowledged, runs from trunkline._history where seconds = 3600"))
                .containsExactly("30|{\"40\": 24, \"80\": 6}");
        assertThat(db.text("select trunkline._percentiles('{\"40\": 24, \"80\": 6}')"))
                .isEqualTo("{0.001024,1.048576}");
    }

    @Test
    void workersReportThemselvesAndWhatTheyDidToTheLast() {
        Trunkline trunkline = db.open();
        trunkline.queue("jobs", Integer.class).worker().concurrency(3).start(delivery -> {
            if (delivery.body() == 9) {
                throw new PermanentFailureException("nine");
            }
            Thread.sleep(200);
        });
        await().untilAsserted(() -> assertThat(db.rows("select queues::text, concurrency from trunkline._workers()"))
                .containsExactly("{jobs}|3"));
        await().until(() -> db.is("select count(*) > 0 from trunkline._history where queue_id = 0"));
        send(9);
        awaitCounts("1 dead");
        trunkline.close();

        await().untilAsserted(() -> assertThat(
                        db.text("select sum(acknowledged), sum(failed), sum(died) from trunkline._history"))
                .isEqualTo("8|1|1"));
        assertThat(db.number("""
                select round(1000 * (trunkline._percentiles(trunkline._sum_histograms(jsonb_agg(runs))))[1])
                  from trunkline._history where runs is not null""")).isBetween(180L, 20_000L);
        assertThat(db.rows("select * from trunkline._workers()")).isEmpty();
    }

    private void sample(int second) {
        db.run("select trunkline._sample(?::timestamptz + make_interval(secs => ?), 0)", start, second);
    }

    private List<String> history(String columns) {
        return db.rows("select concat_ws('|', " + columns
                + ") from trunkline._history_of('jobs', '10 minutes', '10 s', true)");
    }
}
