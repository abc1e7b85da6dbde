package dev.trunkline.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.Trunkline;
import dev.trunkline.testkit.TrunklineExtension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class LifecycleTest {
    static class Slow {
        final CountDownLatch begun = new CountDownLatch(3);
        final CountDownLatch mayEnd = new CountDownLatch(1);
        private final JdbcTemplate jdbc;

        Slow(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @QueueHandler("${queue:Slow}")
        void handle(int number) throws InterruptedException {
            begun.countDown();
            mayEnd.await();
            jdbc.queryForObject("select trunkline.send('done', ?::jsonb)", Long.class, String.valueOf(number));
        }
    }

    static class StartUp {
        final List<String> workersBeforeReady = new ArrayList<>();

        @Bean
        ApplicationRunner runner(Trunkline trunkline) {
            return arguments -> {
                workersBeforeReady.addAll(workerThreads());
                trunkline.queue("slow", Integer.class).sendBatch(List.of(1, 2, 3, 4));
            };
        }
    }

    static class OwnTrunkline {
        @Bean
        Trunkline own(DataSource dataSource) {
            return Trunkline.open(dataSource);
        }
    }

    @Test
    void workersStartWhenReadyAndDrainBeforeThePoolCloses() throws Exception {
        String url = TrunklineExtension.newDatabaseUrl();
        var context = SmallApplication.on(url, Slow.class, StartUp.class)
                .properties("trunkline.queues.slow.worker.concurrency=3", "trunkline.queues.done.lease=1m")
                .run();
        Slow slow = context.getBean(Slow.class);
        Workers workers = context.getBean(Workers.class);
        assertThat(context.getBean(StartUp.class).workersBeforeReady).isEmpty();
        slow.begun.await();
        assertThat(workerThreads()).hasSize(1);

        var closing = new Thread(context::close);
        closing.start();
        await().until(() -> !workers.isRunning() && closing.getState() == Thread.State.TIMED_WAITING);
        slow.mayEnd.countDown();
        closing.join();

        assertThat(new JdbcTemplate(new DriverManagerDataSource(url))
                        .queryForList(
                                "select concat_ws(' ', queue, body, state, attempt) from trunkline.messages",
                                String.class))
                .containsExactlyInAnyOrder("done 1 ready 0", "done 2 ready 0", "done 3 ready 0", "slow 4 ready 0");
    }

    @Test
    void aProcessThatOnlySendsRunsNoWorkerAndNeedsNoActuator() {
        var bare = new FilteredClassLoader(
                "io.micrometer.core",
                "io.micrometer.tracing",
                "org.springframework.boot.actuate.health",
                "org.springframework.boot.health");
        try (var context = SmallApplication.with(Slow.class)
                .resourceLoader(new DefaultResourceLoader(bare))
                .properties("trunkline.workers.enabled=false")
                .run()) {
            assertThat(workerThreads()).isEmpty();
            assertThat(context.getBeanDefinitionNames())
                    .contains("trunkline")
                    .doesNotContain("trunklineMetrics", "trunklineHealthIndicator");
        }
    }

    @Test
    void theApplicationsOwnTrunklineGetsThePropertiesAndHandlersEvenIfBeansAreLazy() {
        try (var context = SmallApplication.with(Slow.class, OwnTrunkline.class)
                .lazyInitialization(true)
                .properties("trunkline.queues.slow.max-attempts=3")
                .run()) {
            assertThat(workerThreads()).hasSize(1);
            assertThat(context.getBeanNamesForType(Trunkline.class)).containsExactly("own");
            assertThat(context.getBean(JdbcTemplate.class)
                            .queryForObject("select max_attempts from trunkline.queues", Integer.class))
                    .isEqualTo(3);
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theStartSaysWhichZoneEachScheduleHas(CapturedOutput log) {
        SmallApplication.with()
                .properties(
                        "logging.level.dev.trunkline.spring.Declarations=info",
                        "trunkline.schedules.plain.queue=jobs",
                        "trunkline.schedules.plain.cron=0 3 * * *",
                        "trunkline.schedules.zoned.queue=jobs",
                        "trunkline.schedules.zoned.cron=0 4 * * *",
                        "trunkline.schedules.zoned.zone=Asia/Tokyo")
                .run()
                .close();

        assertThat(log.getOut())
                .contains(
                        "Schedule plain runs at 0 3 * * * in UTC. Its zone is trunkline.schedules.plain.zone",
                        "Schedule zoned runs at 0 4 * * * in Asia/Tokyo.");
    }

    @Test
    void propertiesHaveCompletionMetadata() throws Exception {
        List<String> files = new ArrayList<>();
        for (var file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (var content = file.openStream()) {
                files.add(new String(content.readAllBytes(), UTF_8));
            }
        }
        assertThat(files)
                .anySatisfy(metadata -> assertThat(metadata)
                        .contains(
                                "\"trunkline.workers.grace-period\"",
                                "How long running handlers may go on",
                                "\"trunkline.queues\""));
    }

    private static List<String> workerThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.equalsIgnoreCase("trunkline-worker-slow"))
                .toList();
    }
}
