package dev.trunkline.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.Batch;
import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.spring.shop.Purchase;
import dev.trunkline.testkit.TrunklineExtension;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The same promises with JDBC and with JPA, on real workers, and on a pool that has autocommit off. */
class TransactionsTest {
    @Nested
    class WithJdbc extends Promises {
        WithJdbc() {
            super(Jdbc.class);
        }
    }

    @Nested
    class WithJpa extends Promises {
        WithJpa() {
            super(Jpa.class);
        }
    }

    static class Jdbc extends JdbcTransactions {
        @Bean
        LongConsumer writer(JdbcTemplate jdbc) {
            return id -> jdbc.update("insert into purchase values (?, 0)", id);
        }
    }

    static class Jpa {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(dataSource);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setPackagesToScan(Purchase.class.getPackageName());
            return factory;
        }

        @Bean
        PlatformTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }

        @Bean
        LongConsumer writer(EntityManagerFactory factory) {
            var entities = SharedEntityManagerCreator.createSharedEntityManager(factory);
            return id -> entities.persist(new Purchase(id));
        }
    }

    /** What a handler does on its first attempt, after its write. */
    enum Mishap {
        NONE,
        CHECKED_EXCEPTION,
        ROLLBACK_ONLY,
        CANCELLED,
        OWN_COMMIT
    }

    static class Handlers {
        static final AtomicInteger CALLS = new AtomicInteger();

        private final LongConsumer writer;
        private final JdbcTemplate jdbc;
        private final MessageQueue<Mishap> mishaps;
        private final MessageQueue<Integer> out;

        Handlers(LongConsumer writer, JdbcTemplate jdbc, Trunkline trunkline) {
            this.writer = writer;
            this.jdbc = jdbc;
            mishaps = trunkline.queue("mishaps", Mishap.class);
            out = trunkline.queue("out", Integer.class);
        }

        @QueueHandler("mishaps")
        @Transactional
        void handle(Delivery<Mishap> delivery) throws IOException {
            CALLS.incrementAndGet();
            writer.accept(delivery.attempt());
            out.send(delivery.attempt());
            switch (delivery.attempt() == 1 ? delivery.body() : Mishap.NONE) {
                case CHECKED_EXCEPTION -> throw new IOException("Spring alone would commit");
                case ROLLBACK_ONLY ->
                    TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
                case CANCELLED -> mishaps.cancel(delivery.id());
                case OWN_COMMIT -> jdbc.execute("commit");
                default -> {}
            }
        }

        @QueueHandler(value = "stuck", timeout = "300ms")
        @Transactional
        void hang(long id) {
            writer.accept(id);
            jdbc.execute("select pg_sleep(600)");
        }

        @QueueHandler(value = "batches", batchWait = "0s")
        @Transactional
        void handleAll(Batch<Long> batch) {
            batch.bodies().forEach(writer::accept);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Promises {
        private final Class<?> setUp;
        private ConfigurableApplicationContext context;
        private SingleConnectionDataSource outside;
        private JdbcTemplate observer;
        private Trunkline trunkline;
        private MessageQueue<Integer> out;
        private TransactionTemplate transaction;

        Promises(Class<?> setUp) {
            this.setUp = setUp;
        }

        @BeforeAll
        void start() {
            String url = TrunklineExtension.newDatabaseUrl();
            outside = new SingleConnectionDataSource(url, true);
            observer = new JdbcTemplate(outside);
            observer.execute("create table purchase (id bigint primary key, invoices int)");
            context = SmallApplication.on(url, setUp, Handlers.class)
                    .properties(
                            "autocommit=false",
                            "trunkline.queues.mishaps.backoff.min=0",
                            "trunkline.queues.stuck.max-attempts=1",
                            "trunkline.queues.batches.max-attempts=1")
                    .run();
            trunkline = context.getBean(Trunkline.class);
            out = trunkline.queue("out", Integer.class);
            out.subscribe("topic");
            transaction = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        }

        @AfterAll
        void stop() {
            context.close();
            outside.destroy();
        }

        @BeforeEach
        void clean() {
            observer.execute("delete from purchase; select trunkline.purge('out')");
        }

        @Test
        void everyKindOfSendCommitsWithTheTransaction() {
            transaction.executeWithoutResult(status -> {
                writeAndSend();
                assertThat(sent()).isEmpty();
            });

            assertThat(written()).containsExactly(1);
            assertThat(sent()).containsExactly(1, 2, 3);
        }

        @Test
        void everyKindOfSendRollsBackWithTheTransaction() {
            transaction.executeWithoutResult(status -> {
                writeAndSend();
                status.setRollbackOnly();
            });

            assertThat(written()).isEmpty();
            assertThat(sent()).isEmpty();
        }

        @Test
        void aSendOutsideTheTransactionIsItsOwnCommit() {
            out.send(1);
            transaction.executeWithoutResult(status -> {
                inner(TransactionDefinition.PROPAGATION_REQUIRES_NEW, () -> out.send(2));
                inner(TransactionDefinition.PROPAGATION_NOT_SUPPORTED, () -> out.send(3));
                out.sendAsync(4).join();
                out.send(5);
                status.setRollbackOnly();
            });

            assertThat(sent()).containsExactly(1, 2, 3, 4);
        }

        @Test
        void aSendInACallbackAfterTheCommitIsNotLost() {
            transaction.executeWithoutResult(status ->
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            out.send(1);
                        }

                        @Override
                        public void afterCompletion(int outcome) {
                            out.send(2);
                        }
                    }));

            assertThat(sent()).containsExactly(1, 2);
        }

        @ParameterizedTest
        @EnumSource(names = {"CHECKED_EXCEPTION", "ROLLBACK_ONLY", "OWN_COMMIT"})
        void onlyTheAcknowledgedAttemptLeavesWritesAndSends(Mishap mishap) {
            trunkline.queue("mishaps", Mishap.class).send(mishap);

            awaitNoneLive("mishaps");
            assertThat(written()).containsExactly(2);
            assertThat(sent()).containsExactly(2);
        }

        @Test
        void aRefusedAcknowledgementRollsTheWritesBack() {
            int before = Handlers.CALLS.get();
            trunkline.queue("mishaps", Mishap.class).send(Mishap.CANCELLED);

            await().until(() -> Handlers.CALLS.get() > before);
            await().until(() ->
                    count("trunkline._message m join trunkline._queue q on q.id = m.queue_id where q.name = 'mishaps'")
                            == 0);
            assertThat(written()).isEmpty();
            assertThat(sent()).isEmpty();
        }

        @Test
        void aTimeoutEndsAHandlerThatIsStuckInSql() {
            trunkline.queue("stuck", Long.class).send(1L);

            awaitNoneLive("stuck");
            await().until(() ->
                    count("pg_stat_activity where query = 'select pg_sleep(600)' and datname = current_database()")
                            == 0);
            assertThat(count("trunkline.dead_letters where error like '%past its timeout%'"))
                    .isEqualTo(1);
            assertThat(written()).isEmpty();
        }

        @Test
        void aBatchWithABadWriteCommitsTheOthers() {
            observer.execute("insert into purchase values (3, 0)");
            trunkline.queue("batches", Long.class).sendBatch(List.of(1L, 2L, 3L, 4L));

            awaitNoneLive("batches");
            assertThat(written()).containsExactly(1, 2, 3, 4);
            assertThat(observer.queryForList(
                            "select body from trunkline.dead_letters where queue = 'batches'", String.class))
                    .containsExactly("3");
        }

        private void writeAndSend() {
            context.getBean(LongConsumer.class).accept(1);
            out.send(1);
            out.sendBatch(List.of(2));
            trunkline.publish("topic", 3);
        }

        private void inner(int propagation, Runnable work) {
            var template = new TransactionTemplate(transaction.getTransactionManager());
            template.setPropagationBehavior(propagation);
            template.executeWithoutResult(status -> work.run());
        }

        private void awaitNoneLive(String queue) {
            await().until(() -> count("trunkline.messages where queue = '" + queue + "'") == 0);
        }

        private int count(String from) {
            return observer.queryForObject("select count(*) from " + from, Integer.class);
        }

        private List<Integer> written() {
            return observer.queryForList("select id::int from purchase order by 1", Integer.class);
        }

        private List<Integer> sent() {
            return observer.queryForList(
                    "select body::int from trunkline.messages where queue = 'out' order by 1", Integer.class);
        }
    }
}
