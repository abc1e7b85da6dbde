package dev.trunkline.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.Trunkline;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class QueuesTest extends SiteTest {
    @Test
    void anApplicationStartsItInOneLine() {
        var dashboard = Dashboard.start(dataSource, options -> options.port(0).readOnly(true));
        System.out.println(dashboard.address());
        assertThat(page(dashboard.address().toString())
                        .select(".queues tbody th")
                        .text())
                .isEqualTo("jobs");
        dashboard.close();
    }

    @Test
    void theOverviewCountsEachStateAndShowsTheDoctorsFindings() {
        send("jobs", 1_206, "");
        send("jobs", 3, ", delay => '1 hour'");
        kill("jobs", 2, "broken");
        sql("select id from trunkline.receive('jobs', 4)");

        Document overview = page("/");
        assertThat(overview.select("#totals b").eachText()).containsExactly("1,200", "3", "4", "0", "2");
        assertThat(overview.select("#doctor").text()).contains("fsync is off", "Queue jobs has 2 dead letters");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 second  | true  | 100 | 0   | Keeping up                                      |
            5 minutes | false | 0   | 0   | Not draining No worker is taking any            | no worker is taking any
            5 minutes | true  | 0   | 0   | Behind No rate is known yet                     | though it has workers
            5 minutes | true  | 150 | 50  | Falling behind Drains in 1 min if sends stop    | though it has workers
            5 minutes | true  | 10  | -20 | Catching up Drains in 5 min at this rate        | though it has workers
            """)
    void theBadgeOfAQueueThatIsBehindAgreesWithTheDoctor(
            String age, boolean worked, int sentInTenSeconds, int growth, String status, String finding) {
        fillAndAge(age, worked);
        recordHistory(sentInTenSeconds, growth);

        Document overview = page("/");

        assertThat(overview.select(".status").text()).isEqualTo(status);
        assertThat(overview.select(".spark polyline")).hasSize(1);
        assertThat(overview.select("#doctor a[href='/queue?queue=jobs']").eachText())
                .hasSize(finding == null ? 0 : 1)
                .allMatch(text -> text.contains(finding));
        assertThat(overview.select("#doctor").text()).doesNotContain("`");
    }

    @Test
    void theTimeToDrainLeavesOutTheTimeBeforeTheWorkerBegan() {
        fillAndAge("5 minutes", true);
        recordHistory(0, 0);
        String ofTheLast =
                "update trunkline._history set growth = ? where at = (select distinct at from trunkline._history order by at desc offset ? limit 1)";
        sql(ofTheLast, -7, 1);
        sql(ofTheLast, -100, 0);

        assertThat(page("/").select(".status").text()).isEqualTo("Catching up Drains in 1 min at this rate");
    }

    /** Leaves 600 messages ready. */
    private void fillAndAge(String age, boolean worked) {
        send("jobs", worked ? 601 : 600, "");
        if (worked) {
            sql("select id from trunkline.receive('jobs', 1, '1 hour')");
        }
        sql("update trunkline._message set visible_at = now() - ?::interval where lane > 0", age);
        sql("delete from trunkline._floor");
    }

    @ParameterizedTest
    @CsvSource({"true, 20 died in the last 10 min", "false, 20 wait for a retry"})
    void aQueueWhoseJobsAllFailSaysSo(boolean forGood, String finding) {
        send("jobs", 20, "");
        sql("select trunkline.fail('jobs', id, token, 'no', '1 hour', ?) from trunkline.receive('jobs', 20)", forGood);

        assertThat(page("/").select(".status .bad").text()).isEqualTo("Failing");
        assertThat(page("/queue?queue=jobs").select(".findings").text()).contains("Problem", finding);
    }

    @Test
    void theLatestOfADaysChartIsNowAndNotThePeakOfItsStep() {
        recordHistory(0, 0);

        String depth = page("/queue?queue=jobs&range=day").selectFirst("figure").attr("data-chart");

        JsonNode ready = JsonMapper.shared().readTree(depth).get("series").get(0);
        assertThat(ready.get("values").toString()).contains("600");
        assertThat(ready.get("latest").asInt()).isZero();
    }

    @Test
    void manyQueuesArePagedWithTroubleFirstAndCanBeFilteredAndSorted() {
        sql("select trunkline.create_queue('Q' || to_char(n, 'fm000')) from generate_series(1, 210) n");
        send("q200", 5, "");
        kill("q200", 5, "no");
        send("q100", 9, "");
        sql("select trunkline.pause('q150')");
        restart(dataSource, options -> {});

        assertThat(names("/")).hasSize(50).startsWith("Q200", "Q150", "jobs", "Q001");
        assertThat(names("/?sort=ready")).startsWith("Q100", "jobs");
        assertThat(names("/?sort=name&page=99")).hasSize(11).endsWith("Q210");
        assertThat(names("/?filter=+q10&sort=name")).hasSize(10).startsWith("Q100");
        assertThat(page("/?sort=name&filter=q").select("a[rel=next]").attr("href"))
                .isEqualTo("/?page=2&sort=name&filter=q");

        send("q001", 3, "");
        assertThat(page("/?filter=q001").select("[data-label=Ready]").text())
                .as("a row is never old")
                .isEqualTo("3");
        await().until(() -> page("/").selectFirst("#totals b").text().equals("12"));
    }

    private List<String> names(String path) {
        return page(path).select(".queues tbody th").eachText();
    }

    @Test
    void theWorkerWithTheLongestJobComesFirst() {
        send("jobs", 2, "");
        sql("select id from trunkline.receive('jobs', worker => 'zed')");
        sql("select id from trunkline.receive('jobs', worker => 'abe')");

        assertThat(page("/workers").select("h2 bdi").eachText()).containsExactly("zed", "abe");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            archive_for=7          | 400 | for archive_for, '7' is not a duration
            lease=5:00             | 400 | for lease, '5:00' is not a duration
            lease=off              | 400 | for lease, 'off' is not a duration
            lease=+1H30m           | 200 | 01:30:00,20,1 day
            archive_for=off        | 200 | 00:00:30,20,
            max_attempts=unlimited | 200 | 00:00:30,,1 day
            """)
    void settingsAreTypedAsOnTheCommandLine(String typed, int status, String outcome) {
        sql("select trunkline.create_queue('jobs', '{\"archive_for\": \"1 day\"}')");

        var answer = post("/settings", "queue=jobs&" + typed);

        assertThat(answer.statusCode()).isEqualTo(status);
        String stored = sql("select format('%s,%s,%s', lease, max_attempts, archive_for) from trunkline.queues")
                .get(0);
        if (status == 200) {
            assertThat(stored).isEqualTo(outcome);
        } else {
            assertThat(stored).isEqualTo("00:00:30,20,1 day");
            assertThat(Jsoup.parse(answer.body()).select("main .banner").text()).contains(outcome);
        }
    }

    @Test
    void aBacklogThatWaitsForItsKeyIsFlaggedThoughNothingIsReady() {
        sql("select trunkline.send('jobs', '1', key => 'k') from generate_series(1, 600)");
        sql("select id from trunkline.receive('jobs', 600)");
        sql("update trunkline._message set due_at = now() - interval '5 minutes'");
        recordHistory(150, 50);

        assertThat(page("/").select(".queues").text()).contains("Falling behind");
    }

    @Test
    void aQueueCanBePausedAndResumed() {
        send("jobs", 1, "");

        assertThat(page(post("/pause", "queue=JOBS")).select(".heading .badge").text())
                .isEqualTo("Paused");
        assertThat(sql("select id from trunkline.receive('jobs')")).isEmpty();
        post("/resume", "queue=jobs");
        assertThat(sql("select id from trunkline.receive('jobs')")).containsExactly("1");
    }

    @Test
    void savingWritesOnlyWhatWasEditedAndABadValueKeepsWhatWasTyped() {
        assertThat(page("/settings?queue=jobs").select("[name=lease]").val()).isEqualTo("30s");
        sql("select trunkline.create_queue('jobs', '{\"lease\": \"5 minutes\"}')");
        String form = "queue=jobs&lease=30+secs&was_lease=30+secs&was_max_attempts=20&max_attempts=";

        var refused = post("/settings", form + "&archive_for=a+while");
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(Jsoup.parse(refused.body()).select("main .banner").text()).contains("for archive_for");
        assertThat(Jsoup.parse(refused.body()).select("[name=archive_for]").val())
                .isEqualTo("a while");

        page(post("/settings", form + "&archive_for=2+days"));
        assertThat(sql("select format('%s|%s|%s', lease, max_attempts, archive_for) from trunkline.queues"))
                .containsExactly("00:05:00||48:00:00");
    }

    @Test
    void schedulesAndTopicsAreListed() {
        assertThat(page("/schedules").select(".empty h2").text()).isEqualTo("No schedules");
        Trunkline trunkline = closeAtEnd(Trunkline.open(dataSource));
        var jobs = trunkline.queue("jobs", Integer.class);
        trunkline.schedule("new-year", "0 0 1 1 *", ZoneId.of("Asia/Tokyo"), jobs, 7);
        trunkline.schedule("odd", Duration.ofMinutes(24 * 60 + 30), jobs, 7);
        jobs.subscribe("orders.#");

        assertThat(page("/schedules").select("tbody").text())
                .contains("new-year", "Asia/Tokyo", "-12-31 15:00:00 UTC", "Every 1 d 30 min");
        assertThat(page("/topics").select("tbody").text()).isEqualTo("orders.# jobs");
    }
}
