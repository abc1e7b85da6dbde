package dev.trunkline.spring;

import dev.trunkline.Trunkline;
import dev.trunkline.dashboard.Dashboard;
import dev.trunkline.internal.Engines;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The dashboard, on a port of its own. It brings a web server, so only an application that wants it adds the jar. */
final class DashboardConfiguration {
    private DashboardConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty("trunkline.dashboard.enabled")
    @ConditionalOnClass(Dashboard.class)
    static final class Present {
        @Bean
        Dashboard trunklineDashboard(Trunkline trunkline, TrunklineProperties properties) {
            TrunklineProperties.Dashboard wanted = properties.dashboard();
            return Dashboard.start(Engines.of(trunkline).store().database().dataSource(), options -> {
                options.host(wanted.host()).port(wanted.port()).readOnly(wanted.readOnly());
                Optional.ofNullable(wanted.password()).ifPresent(options::password);
                wanted.allowHosts().forEach(options::allowHost);
            });
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty("trunkline.dashboard.enabled")
    @ConditionalOnMissingClass("dev.trunkline.dashboard.Dashboard")
    static final class Missing {
        Missing() {
            throw new IllegalStateException(
                    "trunkline.dashboard.enabled is true, so add the dependency dev.trunkline:trunkline-dashboard");
        }
    }
}
