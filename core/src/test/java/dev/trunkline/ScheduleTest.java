package dev.trunkline;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.JavaTest;
import dev.trunkline.support.Together;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest extends JavaTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private List<Instant> occurrences() {
        return db.list(
                row -> Instant.parse(row.getString(1)),
                "select headers ->> 'trunkline-occurrence' from trunkline.messages order by id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "every day", "61 * * * *", "0 0 3 * * MON", "0 0 30 2 *", "*/0 * * * *"})
    void aBadExpressionIsRefusedAtOnce(String cron) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> trunkline.schedule("bad", cron, BERLIN, jobs(), 1))
                .withMessageContaining("Give five fields");
        assertThat(trunkline.schedules()).isEmpty();
    }

    @Test
    void eachOccurrenceIsSentOnceHoweverManyProcessesRun() {
        jobs();
        Together.run(4, i -> {
            Trunkline process = db.open();
            process.schedule("tick", ofSeconds(1), process.queue("jobs", Integer.class), 7);
        });

        await().until(() -> occurrences().size() >= 3);
        List<Instant> seen = occurrences();
        assertThat(seen.subList(0, 3))
                .isEqualTo(Stream.iterate(seen.get(0), time -> time.plusSeconds(1))
                        .limit(3)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"ONCE, 1", "SKIP, 0", "ALL, 250"})
    void theRuleDecidesWhatIsSentForMissedOccurrences(MissedRuns rule, int sends) {
        trunkline.schedule(
                "hourly",
                ofHours(1),
                jobs(),
                7,
                options -> options.missedRuns(rule)
                        .send(send -> send.header("a", "b").key("k")));
        trunkline.close();
        db.run("update trunkline._schedule set next_at = now() - interval '249.5 hours'");
        db.open();

        await().until(() ->
                db.is("select next_at between now() + '25 minutes' and now() + '30 minutes' from trunkline.schedules"));
        assertThat(occurrences()).hasSize(sends).isSorted();
        assertThat(
                        db.number(
                                "select count(*) from trunkline.messages where key = 'k' and headers @> '{\"a\": \"b\", \"trunkline-schedule\": \"hourly\"}'"))
                .isEqualTo(sends);
    }

    @Test
    void aScheduleKeepsItsNextTimeUnlessItsTimingChanges() {
        var jobs = jobs();
        List<Instant> first = trunkline.schedule("report", ofDays(1), jobs, 1).nextRuns(2);
        assertThat(trunkline.schedule("report", ofDays(1), jobs, 2).nextRuns(2)).isEqualTo(first);

        Schedule weekly = trunkline.schedule("report", "0 3 * * MON", BERLIN, jobs, 2);
        assertThat(weekly.nextRuns(3))
                .hasSize(3)
                .allMatch(run -> run.atZone(BERLIN).getHour() == 3
                        && run.atZone(BERLIN).getDayOfWeek().getValue() == 1);
        assertThat(db.rows("select schedule, queue, cron, zone, every, body from trunkline.schedules"))
                .containsExactly("report|jobs|0 3 * * MON|Europe/Berlin|null|2");
        assertThat(trunkline.schedules()).extracting(Schedule::timing).containsExactly("0 3 * * MON in Europe/Berlin");
        assertThat(trunkline.unschedule("report")).isTrue();
        assertThat(db.is("select trunkline.unschedule('report')")).isFalse();
    }

    @Test
    void aScheduleThatThisJvmCannotReadStopsNoOther() {
        trunkline.schedule("odd", "0 3 * * *", BERLIN, jobs(), 1);
        db.run("update trunkline._schedule set zone = 'Mars/Olympus', next_at = now()");
        trunkline.schedule("tick", ofSeconds(1), jobs(), 2);

        await().until(() -> occurrences().size() >= 2);
    }
}
