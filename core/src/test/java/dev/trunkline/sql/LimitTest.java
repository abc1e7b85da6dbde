package dev.trunkline.sql;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

public class LimitTest extends DatabaseTest {
    @Test
    public void maxLeasedCountsOnlyLeasesThatHaveNotRunOut() {
        create("{'max_leased': 3}");
        send(10);
        List<Held> held = receive(10);
        assertThat(held).hasSize(3);
        assertThat(receive(10)).isEmpty();

        ack(held.get(0));
        letLeaseRunOut(held.get(1));
        assertThat(receive(10)).extracting(Held::body).containsExactly("2", "4");
    }

    @Test
    public void aLeaseThatIsBeingRenewedLateKeepsItsPlace() {
        create("{'max_leased': 1}");
        send(1);
        Held late = receiveOne();
        send(1);
        letLeaseRunOut(late);
        db.begin().run("select trunkline.extend('jobs', ?, ?)", late.id(), late.token());

        assertThat(receive(5)).isEmpty();
    }

    @Test
    public void maxLeasedHoldsWhenTheClockIsSetBack() {
        create("{'max_leased': 1}");
        send(1);
        receiveOne();
        send(1);
        // As after that lease was renewed by the new clock, and a floor was raised by the old one.
        db.run("update trunkline._floor set raised_at = now() + '1 hour', visible_at[1] = now() + '1 hour'");

        assertThat(receive(5)).isEmpty();
        assertThat(receive(5)).isEmpty();
    }

    @Test
    public void aClaimThatIsStillOpenCountsAgainstTheLimit() {
        create("{'max_leased': 2}");
        send(2);
        send(2);
        receive(db.begin(), 2);

        assertThat(receive(2)).isEmpty();
    }

    @Test
    public void noStretchOfTheRatePeriodHasMoreClaimsThanTheLimit() {
        create("{'rate_limit': 10, 'rate_period': '150 ms', 'archive_for': '1 hour'}");
        send(100);
        var done = new AtomicInteger();
        Together.run(4, i -> {
            Session session = db.session();
            await().until(() ->
                    done.addAndGet(ackAll(session, receive(session, 1 + i * 2)).size()) == 100);
        });

        assertThat(db.number("""
                select max(claims) from (
                  select count(*) over (order by claimed_at range interval '149999 us' preceding) as claims
                    from trunkline.archived) windows""")).isEqualTo(10);
        assertThat(db.number("select count(*) from trunkline._rate")).isLessThanOrEqualTo(10);
    }

    @Test
    public void aPauseStopsClaimsButNotSendsOrAcknowledgements() {
        create("{}");
        send(2);
        Held running = receiveOne();
        db.run("select trunkline.pause('jobs')");
        send(1);

        assertThat(receive(5)).isEmpty();
        assertThat(ack(running)).isTrue();
        assertThat(db.is("select paused from trunkline.stats('jobs')")).isTrue();
        db.run("select trunkline.resume('jobs')");
        assertThat(receive(5)).hasSize(2);
    }

    @Test
    public void anExpiredMessageIsADeadLetterThatSaysSo() {
        create("{'expire_after': '500 ms'}");
        send(3);
        send(2, ", delay => '1 hour'");
        Held running = receiveOne();
        letPass(ofMillis(500));
        create("{'expire_after': '1 hour'}");
        List<Long> fresh = send(1);

        assertThat(ids(receive(5))).isEqualTo(fresh);
        db.run("select trunkline.maintain()");
        assertThat(ack(running)).isTrue();
        assertThat(db.rows("select error from trunkline.dead_letters"))
                .hasSize(2)
                .allMatch(error -> error.startsWith("expired"));
        db.run("select trunkline.redrive_all('jobs')");
        assertThat(receive(5)).hasSize(2);
    }

    @Test
    public void maintenanceExpiresWhatNoClaimComesBy() {
        create("{'expire_after': '1 ms'}");
        db.run("select trunkline.pause('jobs')");
        send(7000);
        send(3, ", keys => '{a,a,b}'");
        letPass(ofMillis(1));

        await().until(() -> !db.is("select trunkline.maintain()"));
        assertThat(counts()).isEqualTo("7003 dead");
    }
}
