package dev.trunkline.cli.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.Worker;
import java.sql.SQLException;
import java.util.List;

/** A message that can never succeed runs out of attempts, and is kept with its error. */
final class PoisonScene implements Scene {
    private static final int MAX_ATTEMPTS = 3;
    private static final List<Invoice> INVOICES =
            List.of(new Invoice("120"), new Invoice("twelve"), new Invoice("75"), new Invoice("310"));

    record Invoice(String amount) {}

    @Override
    public String title() {
        return "A poisonous job becomes a dead letter";
    }

    @Override
    public void play(Stage stage) throws Exception {
        MessageQueue<Invoice> invoices = stage.trunkline.queue(
                "invoices",
                Invoice.class,
                settings -> settings.maxAttempts(MAX_ATTEMPTS).backoff(ofMillis(500), ofSeconds(1)));
        invoices.sendBatch(INVOICES);
        stage.narrator.say("Sent " + INVOICES.size() + " invoices, with " + MAX_ATTEMPTS
                + " attempts each. One can never be booked.");

        Worker worker = invoices.worker().start(delivery -> book(stage, delivery));
        stage.drain(invoices, worker, () -> "backing off: next attempt in " + stage.countdown(invoices));

        stage.narrator.say("It is now a dead letter, kept until someone redrives it:");
        stage.narrator.say("  " + stage.text("select body from trunkline.dead_letters where queue = 'invoices'"));
        String error = stage.text("select error from trunkline.dead_letters where queue = 'invoices'");
        stage.narrator.say("  " + error.lines().findFirst().orElse(""));
    }

    private static void book(Stage stage, Delivery<Invoice> delivery) throws Exception {
        Thread.sleep(200);
        String amount = delivery.body().amount();
        try {
            stage.record("invoice", Long.parseLong(amount));
            stage.narrator.good("Invoice " + delivery.id() + " is booked: " + amount + ".");
        } catch (NumberFormatException e) {
            stage.narrator.bad("Invoice " + delivery.id() + " throws on attempt " + delivery.attempt() + ": \"" + amount
                    + "\" is no number.");
            throw e;
        }
    }

    @Override
    public List<Count> counts(Stage stage) throws SQLException {
        String deadLetters = " from trunkline.dead_letters where queue = 'invoices'";
        return List.of(
                new Count("invoices booked", INVOICES.size() - 1, stage.times("invoice")),
                new Count("dead letters", 1, stage.number("select count(*)" + deadLetters)),
                new Count(
                        "attempts at the dead letter",
                        MAX_ATTEMPTS,
                        stage.number("select coalesce(max(attempt), 0)" + deadLetters)));
    }
}
