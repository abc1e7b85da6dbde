package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.PermanentFailureException;
import dev.trunkline.support.DatabaseTest;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What dead letters are grouped by. */
class CauseTest extends DatabaseTest {
    private void assertKinds(Map<String, String> kindOfError) {
        kindOfError.forEach((error, kind) -> assertThat(db.text(
                        "select trunkline._error_kind(jsonb_build_array(jsonb_build_object('error', ?::text)))", error))
                .isEqualTo(kind));
    }

    @Test
    void whatDiffersBetweenMessagesIsLeftOutButNotAStatusOrAClass() {
        assertKinds(Map.of(
                "order 17 not found", "order # not found",
                "order 404 not found.", "order # not found.",
                "no mailbox for user17@example.com", "no mailbox for #",
                "no mailbox for ada@example.com.", "no mailbox for #.",
                "run 3f2b8c1e-9a4d-4e6f-8b7a-0c1d2e3f4a5b of ORD-9 failed", "run # of # failed",
                "HTTP 503 from /orders/17?full=1", "HTTP 503 from #",
                "503 Server Error: unavailable", "503 Server Error: unavailable",
                "aws.S3Exception: no key 'a1'", "aws.S3Exception: no key '#'",
                "", "(no text)"));
    }

    @Test
    void aProgramsOutputIsKnownByTheLineThatNamesTheCause() {
        assertKinds(Map.of(
                """
                exit code 1: Traceback (most recent call last):
                  File "job.py", line 3, in <module>
                    orders[id]
                    ~~~~~~^^^^
                KeyError: 17

                During handling of the above exception, another exception occurred:

                Traceback (most recent call last):
                  File "job.py", line 5, in <module>
                    raise NotFound(id)
                shop.NotFound: order 17
                See the manual.""",
                "exit code 1: shop.NotFound: order #",
                """
                exit code 1: /srv/job.js:4
                  order.total();
                  ^

                TypeError: order.total is not a function
                    at main (/srv/job.js:4:9)

                Node.js v20.20.2""",
                "exit code 1: TypeError: order.total is not a function",
                "exit code 2: panic: no order 17\n\ngoroutine 1 [running]:\nmain.main()\n\t/srv/job.go:9 +0x25\nexit status 2",
                "exit code 2: panic: no order #",
                "exit code 1: Exception in thread \"main\" A: x\r\n\tat B\r\nCaused by: C: disk full\r\n\tat D",
                "exit code 1: C: disk full",
                "exit code 7: fetching\ncurl: (7) Failed to connect",
                "exit code 7: curl: (#) Failed to connect",
                "exit code 137",
                "exit code 137"));
    }

    @Test
    void aWrappedExceptionIsKnownByItsInnermostCauseHoweverLongItsTrace() {
        var jobs = db.open().queue("jobs", Integer.class);
        jobs.send(1);
        jobs.worker().start(delivery -> {
            var wrapper = new PermanentFailureException(
                    "failed", new IllegalStateException(new IOException("disk 3 is full")));
            wrapper.setStackTrace(
                    Collections.nCopies(500, new StackTraceElement("Framework", "call", "Framework.java", 1))
                            .toArray(StackTraceElement[]::new));
            throw wrapper;
        });
        awaitCounts("1 dead");

        assertThat(db.text("select error_kind from trunkline._dead_groups('jobs', '1 minute')"))
                .isEqualTo("java.io.IOException: disk # is full");
    }
}
