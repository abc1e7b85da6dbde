package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.Trunkline;
import dev.trunkline.cli.database.DatabaseUrl;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesAndTopicsTest extends QueueFixture {
    @Test
    void scheduleIsSetReplacedListedAndRemoved() {
        assertThat(cli.run("schedule", "set", queue, queue, "1", "--cron", "0 3 1 1 *", "--zone", "Asia/Tokyo")
                        .output())
                .matches("(\\d{4}-01-01 03:00:00\\+09:00\n){3}");
        assertThat(run("schedule list").output())
                .containsPattern(named("Q +Q +0 3 1 1 \\* in Asia/Tokyo +\\d{4}-.* -"));

        assertThat(run("schedule set Q Q 2 --every 1d12h --missed-runs skip --json")
                        .output())
                .matches("\\{\"next_runs\":\\[(\"[^\"]+Z\",?){3}]}\n");
        assertThat(run("schedule list").output()).containsPattern(named("Q +Q +every 1d12h "));
        assertThat(run("schedule list --json").output())
                .containsPattern(
                        named("\"schedule\":\"Q\".*\"every_seconds\":129600.000,\"missed_runs\":\"skip\".*\"body\":2"));

        run("schedule remove Q").output();
        run("schedule remove Q").isRefused(1, "does not exist");
    }

    @Test
    void scheduleWithNoZoneSaysWhichItGot() {
        Cli.Result result = run("schedule set Q Q 1 --cron @yearly --json");
        assertThat(result.output()).endsWith("\"zone\":\"" + ZoneId.systemDefault() + "\"}\n");
        assertThat(result.err()).contains("this machine's time zone, " + ZoneId.systemDefault(), "--zone");
        assertThat(run("schedule set Q Q 1 --cron @yearly --zone UTC").err()).doesNotContain("this machine");
        run("schedule remove Q").output();
    }

    @Test
    void openTrunklineSendsWhatWasScheduled() throws Exception {
        run("schedule set Q Q 7 --every 1s --unique-key once --header a=b --priority 1")
                .output();
        try (HikariDataSource pool = DatabaseUrl.parse("the test", cli.url(), Map.of(), line -> {})
                        .connect();
                var trunkline = Trunkline.open(pool)) {
            await().until(() -> stored() > 0);
            assertThat(trunkline.unschedule(queue)).isTrue();
        }
        assertThat(run("show Q 1 --json").output())
                .contains("\"body\":7", "\"a\": \"b\"", "\"priority\":1", "\"unique_key\":\"once\"");
    }

    @Test
    void publishReachesTheQueuesThatSubscribe() throws Exception {
        run("subscribe Q Q.*.paid").output();
        assertThat(run("topics").output()).containsPattern(named("Q\\.\\*\\.paid +Q\n"));
        assertThat(run("topics --json").output()).contains(named("{\"pattern\":\"Q.*.paid\",\"queue\":\"Q\"}"));

        assertThat(run("publish Q.eu.paid 1 --key k --delay 1h --json").output())
                .isEqualTo("{\"queues\":1}\n");
        assertThat(run("show Q 1 --json").output()).contains("\"state\":\"delayed\"", "\"key\":\"k\"");
        assertThat(run("publish Q.eu.lost 2").err()).contains("no queue subscribes");

        run("unsubscribe Q Q.*.paid").output();
        run("publish Q.eu.paid 3").output();
        assertThat(bodies()).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule set Q Q 1                         | 2 | either --cron
            schedule set Q Q 1 --every 1h --zone UTC   | 2 | either --cron
            schedule set Q Q 1 --cron daily            | 2 | daily
            schedule set Q Q 1 --cron x --zone Mars    | 2 | is not a time zone
            schedule set Q Q 1 --every 10ms            | 2 | 1 second or more
            schedule set Q Q oops --every 1h           | 2 | the body is not JSON
            subscribe Q a..b                           | 2 | is not a pattern
            publish a.* 1                              | 2 | is not a topic
            unsubscribe Q a.b                          | 1 | does not subscribe
            """)
    void mistakeIsNamedAndChangesNothing(String command, int exitCode, String message) {
        run(command).isRefused(exitCode, message);
        assertThat(run("schedule list --json").output() + run("topics --json").output())
                .doesNotContain('"' + queue + '"');
    }
}
