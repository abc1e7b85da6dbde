package dev.trunkline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.parser.CronParser;
import dev.trunkline.internal.schedule.CronTimes;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The times that cron expressions name. */
class CronTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private static List<String> runs(String cron, String after, int count) {
        return Stream.iterate(OffsetDateTime.parse(after).toInstant(), new CronTimes(cron, BERLIN)::after)
                .skip(1)
                .limit(count)
                .map(time -> time.atZone(BERLIN).toOffsetDateTime().toString())
                .toList();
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
}
