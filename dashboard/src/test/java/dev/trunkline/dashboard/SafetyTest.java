package dev.trunkline.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.TrunklineException;
import java.io.IOException;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class SafetyTest extends SiteTest {
    @Test
    void itListensOnLoopbackAndAnyOtherAddressNeedsAPassword() {
        assertThat(dashboard.address().getHost()).isEqualTo("127.0.0.1");
        assertThatThrownBy(() -> new DashboardOptions().host("0.0.0.0").checked())
                .hasMessageContaining("needs a password");
        assertThat(new DashboardOptions()
                        .host("0.0.0.0")
                        .password("x")
                        .checked()
                        .address()
                        .isAnyLocalAddress())
                .isTrue();
        assertThatThrownBy(() -> new DashboardOptions().password(" ")).hasMessageContaining("blank");
    }

    @Test
    void thePasswordGuardsAllButHealth() {
        restart(dataSource, options -> options.password("sé:cret").metrics(() -> "up 1\n"));

        for (String path : List.of("/", "/metrics", "/assets/theme.css")) {
            assertThat(get(path).statusCode()).as(path).isEqualTo(401);
            assertThat(get(path, "Authorization", basic("me:sé")).statusCode()).isEqualTo(401);
            assertThat(get(path, "Authorization", "Basic ?").statusCode()).isEqualTo(401);
            assertThat(get(path, "Authorization", basic("me:sé:cret")).statusCode())
                    .isEqualTo(200);
        }
        assertThat(post("/pause", "queue=jobs").statusCode()).isEqualTo(401);
        assertThat(isPaused()).isFalse();
        assertThat(get("/health").body()).isEqualTo("ok\n");
    }

    @Test
    void aChangeFromAnotherOriginIsRefused() {
        String own = "http://" + dashboard.address().getAuthority();
        for (String origin : List.of("http://other.invalid", "null", "http://127.0.0.1", own + "0")) {
            assertThat(post("/pause", "queue=jobs", "Origin", origin).statusCode())
                    .as(origin)
                    .isEqualTo(403);
        }
        assertThat(post("/pause", "queue=jobs", "Sec-Fetch-Site", "same-site").statusCode())
                .isEqualTo(403);
        assertThat(isPaused()).isFalse();

        post("/pause", "queue=jobs", "Origin", own);
        assertThat(isPaused()).isTrue();
    }

    @Test
    void itAnswersOnlyToItsOwnNames() throws IOException {
        restart(dataSource, options -> options.allowHost("Queues.invalid"));

        assertThat(statusFor("other.invalid")).contains("403");
        assertThat(statusFor("localhost.other.invalid")).contains("403");
        assertThat(statusFor("127.0.0.1.other.invalid:80")).contains("403");
        assertThat(statusFor("queues.invalid:443")).contains("200");
        assertThat(statusFor("localhost:1")).contains("200");
    }

    @Test
    void aReadOnlyDashboardOffersAndMakesNoChange() {
        send("jobs", 2, "");
        kill("jobs", 1, "broken");
        restart(dataSource, options -> options.readOnly(true));

        for (String path : List.of(
                "/queue?queue=jobs",
                "/dead",
                "/message?queue=jobs&id=1",
                "/message?queue=jobs&id=2",
                "/settings?queue=jobs")) {
            assertThat(page(path).select("form[method=post] button")).as(path).isEmpty();
        }
        assertThat(post("/pause", "queue=jobs").body()).contains("read-only");
        assertThat(isPaused()).isFalse();
    }

    @Test
    void aRoleThatMayOnlyReadSeesEveryPageReadOnly() {
        sql("create role reader login password 'reader'");
        sql("select trunkline.grant_access('reader', 'send')");
        var asReader = pool(url.replaceFirst("\\?.*", "?user=reader&password=reader"));
        assertThatThrownBy(() -> restart(asReader, options -> {})).hasMessageContaining("grant_access");

        sql("select trunkline.grant_access('reader', 'read')");
        send("jobs", 2, "");
        kill("jobs", 1, "broken");
        restart(asReader, options -> {});

        for (String path : List.of(
                "/",
                "/dead",
                "/workers",
                "/schedules",
                "/topics",
                "/queue?queue=jobs",
                "/messages?queue=jobs",
                "/message?queue=jobs&id=1",
                "/settings?queue=jobs")) {
            assertThat(page(path).select(".modes").text()).as(path).contains("Read-only");
        }
    }

    @Test
    void everyAnswerCarriesTheContentSecurityPolicy() {
        for (String path : List.of("/", "/nowhere", "/assets/logo.svg", "/body?queue=jobs&id=1")) {
            assertThat(get(path).headers().firstValue("Content-Security-Policy").orElse(""))
                    .as(path)
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void healthFailsOnceTheDatabaseIsOutOfReach() {
        assertThat(get("/health").statusCode()).isEqualTo(200);
        dataSource.close();

        assertThat(get("/health").statusCode()).isEqualTo(503);
        assertThat(get("/").statusCode()).isEqualTo(503);
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        int port = dashboard.address().getPort();
        assertThatThrownBy(() -> Dashboard.start(dataSource, options -> options.port(port)))
                .isInstanceOf(TrunklineException.class)
                .hasMessageContaining("port " + port)
                .hasMessageContaining("Choose another");
    }

    private boolean isPaused() {
        return sql("select paused::text from trunkline.queues").contains("true");
    }

    private static String basic(String userAndPassword) {
        return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    }

    /** By a plain socket to the dashboard, since HttpClient sets this header itself. */
    private String statusFor(String hostHeader) throws IOException {
        try (var socket =
                new Socket(dashboard.address().getHost(), dashboard.address().getPort())) {
            socket.getOutputStream()
                    .write(("GET /topics HTTP/1.1\r\nHost: " + hostHeader + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .findFirst()
                    .orElseThrow();
        }
    }
}
