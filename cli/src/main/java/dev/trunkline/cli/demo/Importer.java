package dev.trunkline.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;

/** The program that {@link CrashScene} runs, and kills. */
final class Importer {
    static final String QUEUE = "imports";
    static final String PAGE = "page";
    static final String RESUMED = "resumed at page";

    record Import(int pages) {}

    private Importer() {}

    public static void main(String[] arguments) throws Exception {
        var stage = new Stage(WorkerProcess.url(), new Narrator(new PrintWriter(System.out, true, UTF_8), false));
        stage.trunkline.queue(QUEUE, Import.class).worker().start(delivery -> {
            int firstPage = delivery.lastCheckpoint(Integer.class).orElse(0) + 1;
            if (delivery.attempt() > 1) {
                stage.record(RESUMED, firstPage);
            }
            for (int page = firstPage; page <= delivery.body().pages(); page++) {
                Thread.sleep(200);
                stage.record(PAGE, page);
                delivery.checkpoint(page);
            }
        });
        WorkerProcess.endWithParent();
    }
}
