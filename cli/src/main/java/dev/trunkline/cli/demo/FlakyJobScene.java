package dev.trunkline.cli.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.MessageQueue;
import dev.trunkline.Worker;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A handler that throws is tried again, after a wait that grows. */
final class FlakyJobScene implements Scene {
    private static final int FAILURES = 2;

    record Email(String to) {}

    @Override
    public String title() {
        return "A flaky job is retried";
    }

    @Override
    public void play(Stage stage) throws Exception {
        MessageQueue<Email> emails =
                stage.trunkline.queue("emails", Email.class, settings -> settings.backoff(ofMillis(700), ofSeconds(2)));
        emails.send(new Email("ada@example.com"));
        stage.narrator.say("Sent an email job. The mail server is having a bad day.");

        Worker worker = emails.worker().start(delivery -> {
            stage.record("email attempt", delivery.attempt());
            if (delivery.attempt() <= FAILURES) {
                stage.narrator.bad("Attempt " + delivery.attempt() + " throws: the mail server is busy.");
                throw new IOException("the mail server is busy");
            }
            stage.record("email", delivery.id());
            stage.narrator.good("Attempt " + delivery.attempt() + " delivers it to "
                    + delivery.body().to() + ".");
        });
        stage.drain(emails, worker, () -> "backing off: next attempt in " + stage.countdown(emails));
    }

    @Override
    public List<Count> counts(Stage stage) throws SQLException {
        return List.of(
                new Count("attempts at the flaky email", FAILURES + 1, stage.times("email attempt")),
                new Count("emails delivered", 1, stage.times("email")));
    }
}
