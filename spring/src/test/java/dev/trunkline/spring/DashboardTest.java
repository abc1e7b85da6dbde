package dev.trunkline.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.dashboard.Dashboard;
import java.net.ConnectException;
import java.net.URL;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.io.DefaultResourceLoader;

class DashboardTest {
    @Test
    void aPropertyStartsItAndItStopsWithTheApplication() throws Exception {
        URL address;
        try (var context = SmallApplication.with()
                .properties(
                        "trunkline.dashboard.enabled=true",
                        "trunkline.dashboard.port=0",
                        "trunkline.queues.invoices.lease=1m")
                .run()) {
            address = context.getBean(Dashboard.class).address().toURL();
            try (var page = address.openStream()) {
                assertThat(new String(page.readAllBytes(), UTF_8)).contains("queue=invoices");
            }
        }
        assertThatThrownBy(address::openStream).isInstanceOf(ConnectException.class);
    }

    @Test
    void itIsOffByDefault() {
        try (var context = SmallApplication.with().run()) {
            assertThat(context.getBeanNamesForType(Dashboard.class)).isEmpty();
        }
    }

    @Test
    void withoutItsJarThePropertyStopsTheStart() {
        var application = SmallApplication.with()
                .resourceLoader(new DefaultResourceLoader(new FilteredClassLoader(Dashboard.class)))
                .properties("trunkline.dashboard.enabled=true");

        assertThatThrownBy(application::run).rootCause().hasMessageContaining("add the dependency");
    }
}
