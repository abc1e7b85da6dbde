package dev.trunkline.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.testkit.TrunklineExtension;
import java.time.Duration;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** A pool and the starter, with no other auto-configuration, so that it starts in a moment. */
@Configuration(proxyBeanMethods = false)
@EnableTransactionManagement(proxyTargetClass = true)
@ImportAutoConfiguration(TrunklineAutoConfiguration.class)
class SmallApplication {
    static {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
    }

    static SpringApplicationBuilder with(Class<?>... beans) {
        return on(TrunklineExtension.newDatabaseUrl(), beans);
    }

    static SpringApplicationBuilder on(String url, Class<?>... beans) {
        return new SpringApplicationBuilder(Stream.concat(Stream.of(SmallApplication.class), Stream.of(beans))
                        .toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties("spring.config.name=none", "url=" + url);
    }

    @Bean
    HikariDataSource dataSource(Environment environment) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(environment.getProperty("url"));
        pool.setMinimumIdle(0);
        pool.setAutoCommit(environment.getProperty("autocommit", Boolean.class, true));
        return pool;
    }

    @Bean
    JdbcTemplate jdbc(DataSource dataSource) {
        return new JdbcTemplate(dataSource);
    }
}
