package dev.trunkline;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.support.JavaTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PullTest extends JavaTest {
    @Test
    void receiveWaitsForAMessageAndGivesUpAfterItsWait() throws Exception {
        var jobs = jobs();
        assertThat(jobs.receive(5, ofMillis(50))).isEmpty();
        jobs.send(7, options -> options.delay(ofMillis(200)));

        assertThat(jobs.receive(5, ofMinutes(1))).extracting(Delivery::body).containsExactly(7);
    }

    @Test
    void eachWayToSettleWorksOnce() throws Exception {
        var jobs = jobs();
        jobs.sendBatch(numbers(6));
        List<Delivery<Integer>> got = jobs.receive(6, Duration.ZERO);

        assertThat(jobs.ack(got.subList(0, 2))).isEqualTo(2);
        assertThat(jobs.fail(got.get(2), new IOException("down"))).isTrue();
        assertThat(jobs.fail(got.get(3), new PermanentFailureException("bad"))).isTrue();
        assertThat(jobs.release(got.get(4), ofHours(1))).isTrue();
        assertThat(jobs.extend(got.get(5), ofHours(1))).isTrue();
        assertThat(counts()).isEqualTo("1 ready, 1 delayed, 1 leased, 1 dead");
        assertThat(got.subList(0, 5)).noneMatch(jobs::ack).noneMatch(delivery -> jobs.extend(delivery, ofHours(1)));
        assertThatThrownBy(() -> got.get(0).checkpoint(1)).isInstanceOf(LeaseLostException.class);
        assertThat(jobs.deadLetters().redrive(List.of(got.get(3).id()))).isEqualTo(1);
        assertThat(jobs.purge()).isEqualTo(4);
    }

    @Test
    void anUnreadableBodyDiesAloneAndTheRestAreReturned() throws Exception {
        var jobs = jobs();
        db.run("select trunkline.send_batch('jobs', array['1', '{}', '3']::jsonb[])");

        assertThat(jobs.receive(3, Duration.ZERO)).extracting(Delivery::body).containsExactly(1, 3);
        assertThat(counts()).isEqualTo("2 leased, 1 dead");
    }
}
