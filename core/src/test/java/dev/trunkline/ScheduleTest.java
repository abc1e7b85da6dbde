package dev.trunkline;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.parser.CronParser;
import dev.trunkline.internal.schedule.CronTimes;
import dev.trunkline.support.JavaTest;
import dev.trunkline.support.Together;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest extends JavaTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private static List<String> runs(String cron, String after, int count) {
        return Stream.iterate(OffsetDateTime.parse(after).toInstant(), new CronTimes(cron, BERLIN)::after)
                .skip(1)
                .limit(count)
                .map(time -> time.atZone(BERLIN).toOffsetDateTime().toString())
                .toList();
    }

    private List<Instant> occurrences() {
        return db.list(
                row -> Instant.parse(row.getString(1)),
                "select headers ->> 'trunkline-occurrence' from trunkline.messages order by id");
    }

    @Test
    void aDailyRunHappensOnceOnEachDayOfAClockChange() {
        assertThat(runs("5 2 * * *", "2027-03-27T00:00+01:00", 3))
                .containsExactly("2027-03-27T02:05+01:00", "2027-03-28T03:00+02:00", "2027-03-29T02:05+02:00");
        assertThat(runs("5 2 * * *", "2027-10-30T00:00+02:00", 3))
                .containsExactly("2027-10-30T02:05+02:00", "2027-10-31T02:05+02:00", "2027-11-01T02:05+01:00");
        assertThat(runs("5 2 * * *", "2027-10-31T02:01+01:00", 1)).containsExactly("2027-11-01T02:05+01:00");
    }

    @Test
    void whatRunsInEveryHourKeepsItsPaceThroughAClockChange() {
        assertThat(runs("0,30 * * * *", "2027-10-31T02:10+02:00", 3))
                .containsExactly("2027-10-31T02:30+02:00", "2027-10-31T02:00+01:00", "2027-10-31T02:30+01:00");
        assertThat(runs("30 * * * *", "2027-03-28T01:10+01:00", 2))
                .containsExactly("2027-03-28T01:30+01:00", "2027-03-28T03:30+02:00");
    }

    @Test
    void weekdaysAndRareDatesAreFound() {
        assertThat(runs(" 0  3 * * mon ", "2027-01-01T00:00+01:00", 2))
                .containsExactly("2027-01-04T03:00+01:00", "2027-01-11T03:00+01:00");
        assertThat(runs("0 0 29 2 *", "2027-01-01T00:00+01:00", 2))
                .containsExactly("2028-02-29T00:00+01:00", "2032-02-29T00:00+01:00");
        assertThat(runs("0 0 2 * 0", "2027-01-01T00:00+01:00", 2))
                .containsExactly("2027-01-02T00:00+01:00", "2027-01-03T00:00+01:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 3 1-7 * */7     | 2027-01-03 2027-02-07 2027-03-07
            0 3 */10 * MON    | 2027-01-11 2027-02-01 2027-03-01
            0 3 *,1 * MON     | 2027-01-04 2027-01-11 2027-01-18
            0 3 29 2 */7      | 2032-02-29 2060-02-29 2088-02-29
            0 3 1-31/10 * MON | 2027-01-01 2027-01-04 2027-01-11
            0 3 * * SUN-MON   | 2027-01-03 2027-01-04 2027-01-10
            0 3 * * SAT-SUN   | 2027-01-02 2027-01-03 2027-01-09
            0 3 * * SUN-SUN   | 2027-01-03 2027-01-10 2027-01-17
            """)
    void aDayMustMatchBothFieldsIfEitherBeginsWithAStar(String cron, String days) {
        assertThat(runs(cron, "2027-01-01T00:00+01:00", 3))
                .map(run -> run.replace("T03:00+01:00", ""))
                .containsExactly(days.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 3 * * SUN-THU       | 0 3 * * 0-4
            0 3 * * fri,sun-thu/2 | 0 3 * * fri,0-4/2
            0 3 * * 7-4           | 0 3 * * 0-4
            0 3 * * FRI-0         | 0 3 * * FRI-7
            0 3 * jan fri-sun     | 0 3 * jan fri-sun
            */60 */24 * * *       | 0 0 * * *
            @hourly               | 0 * * * *
            @DAILY                | 0 0 * * *
            @midnight             | 0 0 * * *
            @weekly               | 0 0 * * 0
            @monthly              | 0 0 1 * *
            @yearly               | 0 0 1 1 *
            @annually             | 0 0 1 1 *
            """)
    void anExpressionIsStoredAsVersionOneCanReadIt(String typed, String stored) {
        assertThat(new CronTimes(typed, BERLIN).timing().cron()).isEqualTo(stored);
        new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                .parse(stored)
                .validate();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @reboot         | @reboot names no time
            @fortnightly    | the names are @hourly
            0 22-2 * * *    | a range runs backwards
            0 3 * * FRI-MON | a range runs backwards
            0 3 * *         | too few fields
            0 3 30 2 */7    | no date ever matches
            """)
    void aRefusalNamesItsCause(String cron, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new CronTimes(cron, BERLIN))
                .withMessageContaining(cause);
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
