package dev.trunkline.cli.demo;

import static java.time.Duration.ofSeconds;

import dev.trunkline.MessageQueue;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A worker process is killed in mid-job. Its lease runs out, and another goes on from its checkpoint. */
final class CrashScene implements Scene {
    private static final int PAGES = 24;
    private static final int KILL_AT_PAGE = 10;

    private long checkpointAtCrash;

    @Override
    public String title() {
        return "A worker is killed, and nothing is lost";
    }

    @Override
    public void play(Stage stage) throws Exception {
        Narrator narrator = stage.narrator;
        MessageQueue<Importer.Import> imports =
                stage.trunkline.queue(Importer.QUEUE, Importer.Import.class, settings -> settings.lease(ofSeconds(3)));
        imports.send(new Importer.Import(PAGES));
        narrator.say("Sent an import of " + PAGES + " pages, which saves a checkpoint after each.");

        try (var first = new WorkerProcess(Importer.class, stage.url)) {
            narrator.say("Worker process " + first.pid() + " starts.");
            stage.watchUntil(() -> stage.items(Importer.PAGE) >= KILL_AT_PAGE, () -> progress(stage, first));
            int exitCode = first.kill();
            narrator.bad("kill -9 " + first.pid() + ": it dies in mid-job, with exit code " + exitCode + ".");
        }

        stage.watchUntil(
                () -> imports.stats().leased() == 0,
                () -> "no more heartbeats: the lease ends in " + stage.countdown(imports));
        checkpointAtCrash = stage.number(
                "select coalesce(checkpoint, '0') from trunkline.messages where queue = ?", Importer.QUEUE);
        narrator.say("The lease ran out. The job is back, with its checkpoint: page " + checkpointAtCrash + ".");

        try (var second = new WorkerProcess(Importer.class, stage.url)) {
            narrator.say("Worker process " + second.pid() + " starts.");
            stage.watchUntil(() -> stage.times(Importer.RESUMED) > 0, () -> progress(stage, second));
            narrator.good("It goes on at page " + resumedAt(stage) + ".");
            stage.watchUntil(() -> Stage.isEmpty(imports), () -> progress(stage, second));
            narrator.good("The import is done: " + stage.items(Importer.PAGE) + " of " + PAGES + " pages.");
        }
    }

    @Override
    public List<Count> counts(Stage stage) throws SQLException {
        // The page in hand at the kill may be done again. Those before it were behind a checkpoint.
        long repeated = stage.number(
                "select count(*) - count(distinct item) from ledger where event = ? and item < ?",
                Importer.PAGE,
                KILL_AT_PAGE);
        return List.of(
                new Count("pages imported", PAGES, stage.items(Importer.PAGE)),
                new Count("checkpointed pages done twice", 0, repeated),
                new Count("page at which the second worker went on", checkpointAtCrash + 1, resumedAt(stage)));
    }

    private static long resumedAt(Stage stage) throws SQLException {
        return stage.number("select coalesce(min(item), 0) from ledger where event = ?", Importer.RESUMED);
    }

    private static String progress(Stage stage, WorkerProcess worker) throws IOException, SQLException {
        worker.requireAlive();
        long pages = stage.items(Importer.PAGE);
        return "import " + stage.narrator.bar(pages, PAGES) + " " + pages + "/" + PAGES + " pages";
    }
}
