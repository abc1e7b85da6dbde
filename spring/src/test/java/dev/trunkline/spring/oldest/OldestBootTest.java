package dev.trunkline.spring.oldest;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.trunkline.Delivery;
import dev.trunkline.PermanentFailureException;
import dev.trunkline.Trunkline;
import dev.trunkline.spring.QueueHandler;
import dev.trunkline.testkit.TrunklineExtension;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** The modules under {@code spring/oldest} run it, with every library at the version that their Spring Boot chooses. */
@EnabledIfSystemProperty(named = "oldest.boot", matches = ".+")
class OldestBootTest {
    record Visit(int id, DayOfWeek day, Instant at) {}

    @EnableAutoConfiguration
    static class Application {
        private final Trunkline trunkline;

        Application(Trunkline trunkline) {
            this.trunkline = trunkline;
        }

        @QueueHandler("visits")
        @Transactional
        void forward(Delivery<Visit> visit) {
            trunkline
                    .queue("seen", Visit.class)
                    .send(
                            visit.body(),
                            options -> options.header("by", visit.headers().get("by")));
        }
    }

    @Test
    @Timeout(180)
    void anApplicationSendsInItsTransactionAndHandles() throws InterruptedException {
        assertEquals(System.getProperty("oldest.boot"), SpringBootVersion.getVersion());
        try (var context = SpringApplication.run(
                Application.class,
                "--spring.datasource.url=" + TrunklineExtension.newDatabaseUrl(),
                "--spring.main.banner-mode=off",
                "--logging.level.root=error")) {
            Trunkline trunkline = context.getBean(Trunkline.class);
            var transaction = context.getBean(TransactionTemplate.class);
            var visits = trunkline.queue("visits", Visit.class);
            var seen = trunkline.queue("seen", JsonNode.class);
            var kept = new Visit(2, DayOfWeek.MONDAY, Instant.EPOCH);

            transaction.executeWithoutResult(status -> {
                visits.send(new Visit(1, DayOfWeek.SUNDAY, Instant.EPOCH), options -> options.header("by", "bob"));
                status.setRollbackOnly();
            });
            transaction.executeWithoutResult(status -> visits.send(kept, options -> options.header("by", "ada")));

            Delivery<JsonNode> forwarded =
                    seen.receive(1, Duration.ofMinutes(2)).get(0);
            assertEquals("ada", forwarded.headers().get("by"));
            assertEquals("MONDAY", forwarded.body().get("day").asString());

            seen.fail(forwarded, new PermanentFailureException("enough"));
            var dead = trunkline.queue("seen", Visit.class).deadLetters().list(filter -> {});
            assertEquals(
                    List.of(kept), dead.stream().map(letter -> letter.body()).toList());
        }
    }
}
