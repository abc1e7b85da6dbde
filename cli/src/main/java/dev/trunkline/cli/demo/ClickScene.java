package dev.trunkline.cli.demo;

import static java.time.Duration.ofMillis;

import dev.trunkline.MessageQueue;
import dev.trunkline.Worker;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A firehose of clicks, folded in batches into one write for each link, and counted exactly once despite failures. */
final class ClickScene implements Scene {
    private static final int CLICKS = 300_000;
    private static final int LINKS = 1_000;
    private static final String FOLD = """
            insert into clicks select link, count(*) from unnest(?) link group by link order by link
            on conflict (link) do update set count = clicks.count + excluded.count""";

    record Click(int link) {}

    @Override
    public String title() {
        return "A firehose, counted exactly once";
    }

    @Override
    public void play(Stage stage) throws Exception {
        Narrator narrator = stage.narrator;
        stage.text("create table clicks (link int primary key, count bigint not null)");
        MessageQueue<Click> clicks = stage.trunkline.queue("clicks", Click.class);
        var calls = new AtomicInteger();
        Worker worker = clicks.worker().batches(5_000, ofMillis(200)).startInTransaction((tx, batch) -> {
            try (PreparedStatement fold = tx.prepareStatement(FOLD)) {
                fold.setObject(1, batch.bodies().stream().mapToInt(Click::link).toArray());
                fold.execute();
            }
            if (calls.incrementAndGet() % 25 == 0) {
                narrator.bad("A batch fails after its write. The write rolls back, and the batch is done again.");
                throw new IOException("failing on purpose");
            }
        });

        narrator.say(String.format(Locale.ROOT, "Sending %,d clicks one by one, half of them on one link.", CLICKS));
        long started = System.nanoTime();
        var sending = CompletableFuture.runAsync(() -> sendAll(clicks));
        stage.watchUntil(sending::isDone, () -> progress(stage));
        sending.join();
        stage.trunkline.flush();
        stage.drain(clicks, worker, () -> progress(stage));
        narrator.good(String.format(
                Locale.ROOT,
                "%,d clicks counted in %.1f s, by %d calls of the handler.",
                counted(stage),
                (System.nanoTime() - started) / 1e9,
                calls.get()));
    }

    @Override
    public List<Count> counts(Stage stage) throws SQLException {
        return List.of(
                new Count("clicks counted", CLICKS, counted(stage)),
                new Count(
                        "clicks on the busiest link",
                        CLICKS / 2,
                        stage.number("select coalesce(max(count), 0) from clicks")));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // As a redirect would. The counts show that none was lost.
    private static void sendAll(MessageQueue<Click> clicks) {
        for (int click = 0; click < CLICKS; click++) {
            clicks.sendAsync(new Click(click % 2 == 0 ? 0 : click % LINKS));
        }
    }

    private static long counted(Stage stage) throws SQLException {
        return stage.number("select coalesce(sum(count), 0) from clicks");
    }

    private static String progress(Stage stage) throws SQLException {
        long counted = counted(stage);
        return String.format(Locale.ROOT, "counted %s %,d clicks", stage.narrator.bar(counted, CLICKS), counted);
    }
}
