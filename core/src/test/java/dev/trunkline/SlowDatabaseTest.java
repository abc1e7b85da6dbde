package dev.trunkline;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.support.Interference;
import dev.trunkline.support.JavaTest;
import dev.trunkline.support.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** A database that is locked, slow or away costs no attempt. Each message here has only one. */
class SlowDatabaseTest extends JavaTest {
    private final List<Integer> attempts = new CopyOnWriteArrayList<>();
    private final CountDownLatch goOn = new CountDownLatch(1);

    private void note(Delivery<Integer> delivery) {
        attempts.add(delivery.attempt());
    }

    private MessageQueue<Integer> oneJob(Duration lease, DataSource source) {
        jobs(settings -> settings.maxAttempts(1).lease(lease)).send(1);
        return db.closeAtEnd(Trunkline.open(source)).queue("jobs", Integer.class);
    }

    private DataSource withFirstClaim(Interference interference) {
        var first = new AtomicBoolean(true);
        Interference once = sql -> {
            if (sql.contains("_claim_for_worker") && first.getAndSet(false)) {
                interference.after(sql);
            }
        };
        return once.on(db.pool(config -> {}));
    }

    private static void loseAnswer(String sql) throws SQLException {
        throw new SQLException("the connection broke", "08006");
    }

    private Session lockTable() {
        Session locker = db.begin();
        locker.run("lock trunkline._message");
        return locker;
    }

    @Test
    void aTableLockedPastTheLeaseAndTheSocketsTimeoutCostsAWaitingMessageNothing() throws Exception {
        claimDuringLock(db.pool(config -> config.addDataSourceProperty("socketTimeout", "2")), ofMillis(2500));
    }

    @Test
    @Tag("long")
    void norDoesOneThatIsLockedForOverThirtySeconds() throws Exception {
        claimDuringLock(db.pool(config -> {}), ofSeconds(33));
    }

    private void claimDuringLock(DataSource source, Duration lock) throws Exception {
        var jobs = oneJob(ofSeconds(2), source);
        var pulled = db.closeAtEnd(Trunkline.open(source)).queue("pulled", Integer.class);
        pulled.send(1);
        Session locker = lockTable();
        jobs.worker().start(this::note);
        var receive = new FutureTask<>(() -> pulled.receive(1, ofHours(1)));
        new Thread(receive).start();
        letPass(lock);
        locker.run("commit");

        assertThat(receive.get()).extracting(Delivery::attempt).containsExactly(1);
        awaitCounts("");
        assertThat(attempts).containsOnly(1);
    }

    @Test
    void aTableLockedPastTheLeaseLeavesARunningJobWithItsHolder() {
        oneJob(ofSeconds(2), db.pool(config -> {})).worker().start(delivery -> {
            note(delivery);
            goOn.await();
        });
        await().until(() -> attempts.size() == 1);
        Session locker = lockTable();
        await().until(() -> locker.is("select visible_at < clock_timestamp() from trunkline._message"));

        // Nobody can be quicker to claim than the lock's own holder.
        assertThat(receive(locker, 1)).isEmpty();
        locker.run("commit");
        goOn.countDown();
        awaitCounts("");
        assertThat(attempts).containsExactly(1);
    }

    @Test
    void aLeaseThatIsKeptAliveStillTakesItsPlaceAndDoesNotExpireAndEndsWithTheLastSignOfLife() {
        create("{'max_leased': 1}");
        send(2);
        db.run("select from trunkline._claim_for_worker('jobs', 1, 'me', true, false, '0', 7)");
        db.run("select trunkline._keep_alive('{7}', '1 hour')");
        db.run("select trunkline.extend('jobs', id, token, '0') from trunkline._message where lane = 0");
        db.run("update trunkline._message set expires_at = now() where lane = 0");
        db.run("select trunkline._expire_messages(trunkline._queue_named('jobs'))");

        assertThat(receive(2)).isEmpty();
        assertThat(counts()).isEqualTo("2 ready");
        db.run("update trunkline._alive_claim set until = now()");
        assertThat(receive(2)).hasSize(1);
        db.run("select trunkline._keep_alive('{8}', '1 hour')");
        assertThat(db.numbers("select claim_id from trunkline._alive_claim")).containsExactly(8L);
    }

    @Test
    void aClaimWhoseAnswerComesAfterItsLeaseIsKeptFromOthersAndGivenBack() {
        var taken = new CompletableFuture<List<Held>>();
        Session other = db.session();
        oneJob(ofSeconds(1), withFirstClaim(sql -> {
                    await().until(() -> other.is("select visible_at < clock_timestamp() from trunkline._message"));
                    await().until(() -> other.is("select count(*) > 0 from trunkline._alive_claim"));
                    taken.complete(receive(other, 1));
                }))
                .worker()
                .start(this::note);

        awaitCounts("");
        assertThat(taken.join()).isEmpty();
        assertThat(attempts).containsOnly(1);
    }

    @Test
    void aWorkersClaimWhoseAnswerIsLostIsUndone() {
        oneJob(ofHours(1), withFirstClaim(SlowDatabaseTest::loseAnswer))
                .worker()
                .start(this::note);

        awaitCounts("");
        assertThat(attempts).containsExactly(1);
    }

    @Test
    void aReceiveWhoseAnswerIsLostIsUndoneAndLeavesOtherLeasesAlone() throws Exception {
        var jobs = oneJob(ofHours(1), withFirstClaim(SlowDatabaseTest::loseAnswer));
        jobs.sendBatch(List.of(2, 3));
        assertThat(jobs().receive(1, Duration.ZERO)).hasSize(1);

        assertThatThrownBy(() -> jobs.receive(5, Duration.ZERO)).hasMessageContaining("answer to a claim was lost");
        assertThat(jobs.receive(5, Duration.ZERO)).extracting(Delivery::attempt).containsExactly(1, 1);
    }

    @Test
    void aJobWhoseLeaseEndsInAnOutageIsReleasedAndOthersLetItsHolderComeBackFirst() throws Exception {
        var holdersWay = new Unplugged(db.url());
        var othersWay = new Unplugged(db.url());
        var interrupted = new CountDownLatch(1);
        oneJob(ofSeconds(1), holdersWay.source()).worker().start(delivery -> {
            note(delivery);
            try {
                goOn.await();
            } finally {
                interrupted.countDown();
            }
        });
        var other = db.closeAtEnd(Trunkline.open(othersWay.source())).queue("jobs", Integer.class);
        await().until(() -> attempts.size() == 1);
        holdersWay.away = true;
        othersWay.away = true;
        interrupted.await();
        goOn.countDown();
        awaitCounts("1 ready");
        await().until(() -> db.is("select count(*) = 0 from trunkline._alive_claim where until > now()"));

        assertThatThrownBy(() -> other.receive(1, Duration.ZERO)).isInstanceOf(TrunklineException.class);
        othersWay.away = false;
        assertThat(other.receive(1, Duration.ZERO)).isEmpty();
        holdersWay.away = false;
        awaitCounts("");
        assertThat(attempts).containsOnly(1).hasSizeGreaterThan(1);
    }

    @Test
    void aTransactionalHandlerWhoseConnectionBreaksBeforeItsCommitRunsAgainAtNoCost() {
        db.run("create table effects (attempt int)");
        Session admin = db.session();
        var calls = new AtomicInteger();
        oneJob(ofHours(1), db.pool(config -> {})).worker().startInTransaction((tx, delivery) -> {
            new Sql("insert into effects values (?)", delivery.attempt()).execute(tx);
            if (calls.incrementAndGet() == 1) {
                admin.run(
                        "select pg_terminate_backend(?, 10000)",
                        tx.unwrap(PGConnection.class).getBackendPID());
            }
        });

        awaitCounts("");
        assertThat(db.numbers("select attempt from effects")).containsExactly(1L);
    }

    /** A way to the database that can be cut. */
    private static final class Unplugged {
        private final String url;
        volatile boolean away;

        Unplugged(String url) {
            this.url = url;
        }

        DataSource source() {
            var direct = new PGSimpleDataSource() {
                @Override
                public Connection getConnection() throws SQLException {
                    failIfAway("");
                    return super.getConnection();
                }
            };
            direct.setUrl(url);
            Interference cut = this::failIfAway;
            return cut.on(direct);
        }

        private void failIfAway(String sql) throws SQLException {
            if (away) {
                loseAnswer(sql);
            }
        }
    }
}
