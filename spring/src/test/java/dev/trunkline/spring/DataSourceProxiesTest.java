package dev.trunkline.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.Trunkline;
import dev.trunkline.testkit.TrunklineExtension;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Trunkline and the transaction manager may each reach the pool through Spring's proxies. */
class DataSourceProxiesTest {
    private static final String URL = TrunklineExtension.newDatabaseUrl();

    @SuppressWarnings("ImmutableEnumChecker")
    enum Face {
        POOL(pool -> pool),
        LAZY(LazyConnectionDataSourceProxy::new),
        AWARE(TransactionAwareDataSourceProxy::new),
        LAZY_AWARE(pool -> new LazyConnectionDataSourceProxy(new TransactionAwareDataSourceProxy(pool))),
        AWARE_LAZY(pool -> new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(pool)));

        final UnaryOperator<DataSource> of;

        Face(UnaryOperator<DataSource> of) {
            this.of = of;
        }
    }

    static class Proxied {
        @Bean
        Trunkline own(DataSource pool, Environment environment) {
            return Trunkline.open(environment.getProperty("ours", Face.class).of.apply(pool));
        }

        @Bean
        JdbcTransactionManager manager(DataSource pool, Environment environment) {
            return new JdbcTransactionManager(
                    environment.getProperty("managers", Face.class).of.apply(pool));
        }
    }

    @ParameterizedTest
    @CsvSource({"POOL, LAZY", "AWARE, POOL", "LAZY_AWARE, POOL", "AWARE_LAZY, AWARE_LAZY"})
    void aSendJoinsAndOtherCallsLeaveTheTransactionAlone(Face ours, Face managers) {
        try (var context = SmallApplication.on(URL, Proxied.class)
                .properties("autocommit=false", "ours=" + ours, "managers=" + managers)
                .run()) {
            var manager = context.getBean(JdbcTransactionManager.class);
            var jdbc = new JdbcTemplate(manager.getDataSource());
            var queue = context.getBean(Trunkline.class).queue(ours.name(), Integer.class);

            new TransactionTemplate(manager).executeWithoutResult(status -> {
                jdbc.execute("set local application_name = 'the same transaction'");
                assertThat(queue.stats().ready()).isZero();
                queue.send(1);

                assertThat(jdbc.queryForObject("show application_name", String.class))
                        .isEqualTo("the same transaction");
                assertThat(queue.stats().ready()).isZero();
            });

            assertThat(queue.stats().ready()).isOne();
        }
    }

    @Test
    void aSendAfterTheCommitIsStoredThoughAProxyStillLendsTheEndedConnection() {
        try (var context = SmallApplication.on(URL, JdbcTransactions.class)
                .properties("autocommit=false")
                .run()) {
            var jdbc = new JdbcTemplate(Face.AWARE.of.apply(context.getBean(DataSource.class)));
            var queue = context.getBean(Trunkline.class).queue("late", Integer.class);
            var late = new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    jdbc.execute("create temporary table written ()");
                    queue.send(1);
                }
            };

            new TransactionTemplate(context.getBean(JdbcTransactionManager.class))
                    .executeWithoutResult(status -> TransactionSynchronizationManager.registerSynchronization(late));

            assertThat(queue.stats().ready()).isOne();
        }
    }
}
