package dev.trunkline;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.support.Interference;
import dev.trunkline.support.JavaTest;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.tomcat.jdbc.pool.DataSourceProxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** The pools and driver settings that applications have. */
class PoolTest extends JavaTest {
    @Test
    void withThePoolClosedFirstCloseWaitsForTheHandlersAndNoLonger() throws Exception {
        var pool = db.pool(config -> {});
        var own = Trunkline.open(pool);
        var jobs = own.queue("jobs", Integer.class, settings -> settings.lease(ofHours(1)));
        jobs.send(1);
        var started = new CountDownLatch(1);
        var finish = new CountDownLatch(1);
        var finished = new CompletableFuture<Boolean>();
        jobs.worker().gracePeriod(ofHours(1)).start(delivery -> {
            started.countDown();
            finish.await();
            finished.complete(true);
        });
        started.await();
        pool.close();
        var unsent = jobs.sendAsync(2);
        var closing = new Thread(own::close);
        closing.start();
        letPass(ofMillis(200));
        finish.countDown();

        // Less than the 30 s for which sends are otherwise kept.
        await().atMost(Duration.ofSeconds(25)).until(() -> !closing.isAlive());
        assertThat(finished).isCompleted();
        assertThatThrownBy(unsent::join).hasStackTraceContaining("Close Trunkline before its pool");
    }

    @Test
    void tomcatsPoolGetsNoDeadConnectionBack() throws Exception {
        // Its subclass, which is a DataSource, needs a module of the JDK that this one does not read.
        var pool = new DataSourceProxy();
        pool.setDriverClassName("org.postgresql.Driver");
        pool.setUrl(db.url());
        pool.setInitialSize(0);
        db.closeAtEnd(pool::close);
        var own = db.closeAtEnd(Trunkline.open(new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return pool.getConnection();
            }
        }));
        var jobs = own.queue("jobs", Integer.class, settings -> settings.maxAttempts(1));
        jobs.send(1);
        jobs.worker()
                .timeout(ofMillis(300))
                .startInTransaction((tx, delivery) -> new Sql("select pg_sleep(3600)").execute(tx));
        awaitCounts("1 dead");
        // Not only the connections that Trunkline cuts: also one that it finds dead.
        db.run("""
                select pg_terminate_backend(pid, 10000) from pg_stat_activity
                 where datname = current_database() and query like 'listen%'""");
        own.close();

        await().until(() -> pool.getActive() == 0);
        List<Connection> all = new ArrayList<>();
        while (pool.getIdle() > 0) {
            all.add(db.closeAtEnd(pool.getConnection()));
        }
        for (Connection connection : all) {
            new Sql("select 1").execute(connection);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"prepareThreshold=-1", "preferQueryMode=simple"})
    void everyKindOfCallWorksWithThisDriverSetting(String setting) throws Exception {
        Set<String> succeeded = ConcurrentHashMap.newKeySet();
        Interference note = succeeded::add;
        var own =
                db.closeAtEnd(Trunkline.open(note.on(db.pool(config -> config.setJdbcUrl(db.url() + "&" + setting)))));
        var jobs = own.queue("jobs", Integer.class, settings -> settings.archiveFor(ofHours(1)));
        own.schedule("nightly", "0 3 1 1 *", ZoneOffset.UTC, jobs, 1);
        assertThat(own.schedules()).hasSize(1);
        jobs.subscribe("news");
        own.publish("news", 1);
        jobs.sendAsync(2, options -> options.uniqueKey("u").header("h", "v")).join();
        jobs.sendBatch(List.of(3, 4, 5));
        Delivery<Integer> pulled = jobs.receive(1, Duration.ZERO).get(0);
        pulled.checkpoint("half");
        assertThat(jobs.extend(pulled, ofHours(1))).isTrue();
        assertThat(jobs.release(pulled, Duration.ZERO)).isTrue();
        jobs.worker().concurrency(2).startInTransaction((tx, delivery) -> {
            if (!jobs.once(tx, "" + delivery.body()) || delivery.body() == 5) {
                throw new PermanentFailureException("no");
            }
        });
        awaitCounts("1 dead");

        assertThat(jobs.stats().dead()).isEqualTo(1);
        assertThat(jobs.deadLetters().list(filter -> {})).hasSize(1);
        assertThat(jobs.archive().list(filter -> {})).hasSize(4);
        var other = own.queue("other", Integer.class);
        other.sendBatch(numbers(10));
        other.worker().start(delivery -> {});
        await().until(() -> other.stats().ready() + other.stats().leased() == 0);
        own.worker().from(other, delivery -> {}).from(jobs, delivery -> {}).start();
        // A worker would get by without it, but slowly.
        await().until(() -> {
            jobs.sendBatch(numbers(2));
            return succeeded.stream().anyMatch(sql -> sql.contains("_ack(") && sql.contains("_claim_from_queues("));
        });
    }
}
