package dev.trunkline.process;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.Child;
import dev.trunkline.support.JavaTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KillTest extends JavaTest {
    /** Enough to keep a worker busy until it is killed. */
    private static final int CLICKS_PER_KILL = 84_000;

    @Override
    protected boolean packed() {
        return true;
    }

    @Test
    void clicksAreCountedExactlyOnceWhileWorkersAreKilled() throws Exception {
        countClicksThrough(3);
    }

    @Test
    @Tag("long")
    void aMillionClicksAreCountedExactlyOnceWhileWorkersAreKilled() throws Exception {
        countClicksThrough(12);
    }

    /** Goes on until so many workers have been killed while they held clicks. */
    private void countClicksThrough(int kills) throws Exception {
        db.run("create table clicks (link int primary key, count bigint not null)");
        var clicks = jobs(settings -> settings.lease(ofSeconds(2)).unlimitedAttempts());
        var random = new Random(1);
        var sent = new long[200];
        List<Child> workers = new ArrayList<>(List.of(startWorker(), startWorker()));
        int killedWhileHolding = 0;

        while (killedWhileHolding < kills) {
            Child victim = workers.remove(0);
            for (int click = 0; click < CLICKS_PER_KILL; click++) {
                int link = random.nextBoolean() ? 0 : random.nextInt(sent.length);
                sent[link]++;
                assertThat(clicks.sendAsync(link).isCompletedExceptionally()).isFalse();
            }
            await().until(() -> victim.lines().contains("folded") || counts().isEmpty());
            Thread.sleep(random.nextInt(60));
            victim.kill();
            killedWhileHolding +=
                    db.is("select count(*) > 0 from trunkline._message where holder like ?", "%:" + victim.pid())
                            ? 1
                            : 0;
            workers.add(startWorker());
            trunkline.flush();
        }

        awaitCounts("");
        assertThat(db.numbers("select count from clicks order by link"))
                .isEqualTo(LongStream.of(sent).boxed().toList());
        assertThat(LongStream.of(sent).sum()).isGreaterThanOrEqualTo((long) kills * CLICKS_PER_KILL);
    }

    private Child startWorker() throws IOException {
        return db.closeAtEnd(new Child(ClickProgram.class, db.url()));
    }
}
