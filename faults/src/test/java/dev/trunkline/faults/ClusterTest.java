package dev.trunkline.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.TrunklineOptions;
import dev.trunkline.faults.rig.Cluster;
import dev.trunkline.faults.rig.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a primary, its standby, and a network in front of the primary. */
abstract class ClusterTest {
    static {
        Awaitility.setDefaultTimeout(ofSeconds(Long.getLong("patience", 90)));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(ofMillis(50));
    }

    @TempDir
    Path folder;

    Cluster cluster;
    Proxy network;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    final void startCluster() throws Exception {
        cluster = closeAtEnd(new Cluster(Installed.postgres(), folder, false));
        network = closeAtEnd(new Proxy(() -> cluster.primary().port()));
    }

    @AfterEach
    final void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <C extends AutoCloseable> C closeAtEnd(C resource) {
        opened.push(resource);
        return resource;
    }

    /** With no named statements, so that the network can read each request. */
    String url() {
        return cluster.url(network.port()) + "&prepareThreshold=0";
    }

    Trunkline open(String url, Consumer<TrunklineOptions> options) {
        var pool = closeAtEnd(new HikariDataSource());
        pool.setJdbcUrl(url + "&ApplicationName=tested");
        return closeAtEnd(Trunkline.open(pool, options));
    }

    MessageQueue<Integer> jobs(String url) {
        return open(url, options -> {}).queue("jobs", Integer.class, settings -> settings.lease(ofSeconds(3)));
    }

    static List<Integer> numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }

    void awaitAnswer(String sql, String answer) {
        await().untilAsserted(() -> assertThat(cluster.query(sql)).containsExactly(answer));
    }

    void awaitEmpty() {
        awaitAnswer("select count(*) from trunkline.messages", "0");
    }
}
