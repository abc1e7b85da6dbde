package dev.trunkline.spring;

import dev.trunkline.QueueStats;
import dev.trunkline.Trunkline;
import dev.trunkline.internal.Engines;
import dev.trunkline.micrometer.TrunklineMetrics;
import dev.trunkline.micrometer.TrunklineTracing;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Health, metrics and traces, each only if the application has the classes for it. */
final class Monitoring {
    private Monitoring() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static final class Metrics {
        @Bean
        @ConditionalOnMissingBean
        TrunklineMetrics trunklineMetrics(Trunkline trunkline) {
            return new TrunklineMetrics(trunkline);
        }
    }

    /** Without a tracer, an observation of each message would be all cost. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.tracing.Tracer")
    static final class Traces {
        @Bean
        SmartInitializingSingleton trunklineTracing(Trunkline trunkline, ObjectProvider<ObservationRegistry> registry) {
            return () -> registry.ifUnique(observations -> TrunklineTracing.enable(trunkline, observations));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("trunkline")
    static final class HealthOnBoot3 {
        @Bean
        org.springframework.boot.actuate.health.HealthIndicator trunklineHealthIndicator(Trunkline trunkline) {
            return new org.springframework.boot.actuate.health.AbstractHealthIndicator() {
                @Override
                protected void doHealthCheck(org.springframework.boot.actuate.health.Health.Builder health) {
                    health.withDetails(details(trunkline)).up();
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("trunkline")
    static final class HealthOnBoot4 {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator trunklineHealthIndicator(Trunkline trunkline) {
            return new org.springframework.boot.health.contributor.AbstractHealthIndicator() {
                @Override
                protected void doHealthCheck(org.springframework.boot.health.contributor.Health.Builder health) {
                    health.withDetails(details(trunkline)).up();
                }
            };
        }
    }

    /** Throws if the schema is out of reach. A backlog is no reason to restart an application, so it is only shown. */
    private static Map<String, Object> details(Trunkline trunkline) {
        Map<String, Object> queues = new LinkedHashMap<>();
        if (Engines.of(trunkline).store().mayCall("stats")) {
            for (QueueStats queue : trunkline.stats()) {
                queues.put(
                        queue.queue(),
                        Map.of(
                                "ready", queue.ready(),
                                "dead", queue.dead(),
                                "oldestReadySeconds", queue.oldestReadyAge().toSeconds(),
                                "paused", queue.paused()));
            }
        }
        return Map.of("queues", queues);
    }
}
