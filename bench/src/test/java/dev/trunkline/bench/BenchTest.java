package dev.trunkline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.bench.Figure.Target;
import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import dev.trunkline.internal.Schema;
import dev.trunkline.pgmq.Pgmq;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
    private static final String POSITIVE = "(?!0\\.00)\\d[\\d,.]*";
    private static final String COMPARED = " \\| N \\S+ \\| [^|]+: N \\S+ \\| N \\| ".replace("N", POSITIVE);
    private static final String JUDGED = "[^|]+ \\| (met|missed) \\|";

    private final StringWriter output = new StringWriter();

    @Test
    void everyScenarioYieldsItsFiguresAtTheSmokeSize(@TempDir Path folder) throws IOException {
        Path baseline = Files.writeString(folder.resolve("baseline.sql"), Schema.script());
        assertThat(run("--quick", "--baseline", baseline.toString()))
                .as("%s", output)
                .isZero();

        assertThat(output.toString())
                .containsPattern("Drain 1,000 empty jobs with 8 handlers" + COMPARED + JUDGED)
                .containsPattern("Batches of 100 under an old snapshot for 1 s" + COMPARED + JUDGED)
                .containsPattern("The last third of that time \\| \\d")
                .containsPattern("idle queue, median \\| " + POSITIVE + " ms \\|  \\|  \\| " + JUDGED)
                .containsPattern("idle queue, p99 \\| " + POSITIVE + " ms \\|  \\|  \\| " + JUDGED)
                .containsPattern("Single sends from 1 thread" + COMPARED + JUDGED)
                .containsPattern("Single sends from 4 threads" + COMPARED + JUDGED)
                .containsPattern("A claim with 20,000 ready" + COMPARED + JUDGED)
                .containsPattern("A claim with 20,000 delayed" + COMPARED + JUDGED)
                .containsPattern("A worker with 20,000 ready \\| " + POSITIVE + " jobs done")
                .containsPattern("A worker with 20,000 delayed \\| " + POSITIVE + " jobs done")
                .containsPattern("Packed from Java, in batches of 100" + COMPARED + JUDGED)
                .containsPattern("Packed from SQL, in batches of 100" + COMPARED + JUDGED)
                .containsPattern("Clicks counted exactly once, of " + POSITIVE)
                .containsPattern("under that load \\| " + POSITIVE + " waiting")
                .containsPattern("Drain 50 keys of 5 jobs each" + COMPARED + JUDGED)
                .containsPattern("behind a blocked key with 2,000" + COMPARED + JUDGED)
                .containsPattern("each message archived" + COMPARED + JUDGED)
                .containsPattern("`stats` with 20,000 messages \\| " + POSITIVE)
                .containsPattern("The slowest page, `/[^|]* \\| " + POSITIVE)
                .containsPattern("an open dashboard" + COMPARED + JUDGED)
                .containsPattern("The plain queue in batches of 100" + COMPARED + JUDGED)
                .containsPattern("JDK \\d+.*; PostgreSQL \\d+.*fsync = on, synchronous_commit = on");
    }

    @Test
    void thePgmqScenarioRunsWithTheLayerStandingInForPgmq() throws Exception {
        try (var server = TemporaryPostgres.start(Programs.bundled());
                var peer = Database.at(server.url("postgres"), 1)) {
            Pgmq.install(peer.pool());

            assertThat(run("--quick", "--pgmq", peer.url(), "pgmq"))
                    .as("%s", output)
                    .isZero();
        }
        assertThat(output.toString())
                .containsPattern("`pgmq` calls in batches of 1" + COMPARED + JUDGED)
                .containsPattern("`pgmq` calls in batches of 1,000" + COMPARED + JUDGED)
                .containsPattern("under an old snapshot for 0 s" + COMPARED + JUDGED);
    }

    @Test
    void anUnknownScenarioIsRefusedByName() {
        assertThat(run("drian")).isEqualTo(2);
        assertThat(output.toString()).contains("There is no scenario drian. Give any of drain, ");
    }

    @Test
    void lostOrDoubledWorkFailsTheRun() {
        var tally = new Tally();
        tally.sent(1, 2);
        tally.done(1);
        assertThatThrownBy(tally::requireEachDoneOnce).hasMessage("messages lost: expected 0, found 1");
        tally.done(2, 3);
        assertThatThrownBy(tally::requireEachDoneOnce).hasMessageStartingWith("messages done but never sent");
        tally.done(2);
        assertThatThrownBy(tally::requireEachDoneOnce).hasMessage("messages doubled: expected 0, found 1");
    }

    @Test
    void aRatioOfMediansIsJudgedByItsTarget() {
        Measure ours = Measure.median(List.of(9_000.0, 1_000.0, 2_000.0), "jobs/s");
        Measure theirs = Measure.median(List.of(900.0, 1_100.0), "jobs/s");

        assertThat(Report.table(List.of(Figure.ratio("Work", ours, "peer", theirs, Target.atLeast(3)))))
                .endsWith("| Work | 2,000 jobs/s (1,000 to 9,000) | peer: 1,000 jobs/s (900 to 1,100) | 2.00"
                        + " | at least 3 | missed |\n");
        assertThat(Figure.ratio("Work", ours, "peer", theirs, Target.atLeast(2)).result())
                .isEqualTo("met");
        assertThat(Figure.ratio("Work", ours, "peer", theirs, Target.atMost(1.5))
                        .result())
                .isEqualTo("missed");
    }

    @Test
    void theBodyHasTheStatedSize() {
        assertThat(Body.JSON.getBytes(UTF_8)).hasSize(80);
    }

    private int run(String... arguments) {
        var writer = new PrintWriter(output, true);
        return new Main().commandLine.setOut(writer).setErr(writer).execute(arguments);
    }
}
