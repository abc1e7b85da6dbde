package dev.trunkline.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.Trunkline;
import java.time.ZoneId;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
            1 second  | 100 | 0   | Keeping up
            5 minutes | 0   | 0   | Not draining Nothing left it in the last minute
            5 minutes | 150 | 50  | Falling behind Drains in 1 min if sends stop
            5 minutes | 10  | -20 | Catching up Drains in 5 min at this rate
            """)
    void aQueueThatIsBehindIsFlaggedWithItsTimeToDrain(String age, int sentInTenSeconds, int growth, String status) {
        send("jobs", 600, "");
        sql("update trunkline._message set visible_at = now() - ?::interval", age);
        recordHistory(sentInTenSeconds, growth);

        Document overview = page("/");
        assertThat(overview.select(".status").text()).isEqualTo(status);
        assertThat(overview.select(".spark polyline")).hasSize(1);
    }

    @Test
    void aBacklogThatWaitsForItsKeyIsFlaggedThoughNothingIsReady() {
        sql("select trunkline.send('jobs', '1', key => 'k') from generate_series(1, 600)");
        sql("select id from trunkline.receive('jobs', 600)");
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
        assertThat(page("/settings?queue=jobs").select("[name=lease]").val()).isEqualTo("30 secs");
        sql("select trunkline.create_queue('jobs', '{\"lease\": \"5 minutes\"}')");
        String form = "queue=jobs&lease=30+secs&was_lease=30+secs&was_max_attempts=20&max_attempts=";

        var refused = post("/settings", form + "&archive_for=a+while");
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(Jsoup.parse(refused.body()).select(".banner.bad").text()).contains("archive_for cannot be");
        assertThat(Jsoup.parse(refused.body()).select("[name=archive_for]").val())
                .isEqualTo("a while");

        page(post("/settings", form + "&archive_for=2+days"));
        assertThat(sql("select format('%s|%s|%s', lease, max_attempts, archive_for) from trunkline.queues"))
                .containsExactly("00:05:00||2 days");
    }

    @Test
    void schedulesAndTopicsAreListed() {
        assertThat(page("/schedules").select(".empty h2").text()).isEqualTo("No schedules");
        Trunkline trunkline = closeAtEnd(Trunkline.open(dataSource));
        var jobs = trunkline.queue("jobs", Integer.class);
        trunkline.schedule("new-year", "0 0 1 1 *", ZoneId.of("Asia/Tokyo"), jobs, 7);
        jobs.subscribe("orders.#");

        assertThat(page("/schedules").select("tbody").text()).contains("new-year", "Asia/Tokyo", "-12-31 15:00:00 UTC");
        assertThat(page("/topics").select("tbody").text()).isEqualTo("orders.# jobs");
    }
}
