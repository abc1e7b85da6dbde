package dev.trunkline.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

/** The pool keeps its callers waiting for longer than a test may take, so an answer shows that none waited for it. */
class OutageTest extends SiteTest {
    @Test
    void healthAndPagesFailInPlainWordsAndRecover() {
        Runnable end = beginOutage();

        assertThat(get("/health").statusCode()).isEqualTo(503);
        var failed = get("/queue?queue=jobs");
        assertThat(failed.statusCode()).isEqualTo(503);
        assertThat(failed.body()).contains("The database does not answer.").doesNotContain("Hikari");
        end.run();
        await().until(() -> get("/health").statusCode() == 200);
    }

    @Test
    void settingsThatCannotBeSavedStayOnThePage() {
        beginOutage();

        var answer = post("/settings", "queue=jobs&lease=7m&was_lease=30s&once_for=7d&was_once_for=7d");

        assertThat(answer.statusCode()).isEqualTo(503);
        Document form = Jsoup.parse(answer.body());
        assertThat(form.select("[name=lease], [name=was_lease], [name=once_for]")
                        .eachAttr("value"))
                .containsExactly("7m", "30s", "7d");
        assertThat(form.select("meta[http-equiv=refresh]")).isEmpty();
    }
}
