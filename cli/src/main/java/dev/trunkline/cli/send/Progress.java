package dev.trunkline.cli.send;

import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A bar on a terminal's last line, which is wiped at the end. */
final class Progress implements AutoCloseable {
    static final long UNKNOWN_SIZE = -1;

    private static final int WIDTH = 72;

    private final PrintWriter terminal;
    private final ProgressBar bar;

    Progress(PrintWriter terminal, long bytes) {
        this.terminal = terminal;
        boolean small = bytes != UNKNOWN_SIZE && bytes < 10_000_000;
        bar = new ProgressBarBuilder()
                .setTaskName("Sending")
                .setInitialMax(bytes)
                .setUnit(small ? " kB" : " MB", small ? 1_000 : 1_000_000)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
    }

    void reached(long bytes) {
        bar.stepTo(bytes);
    }

    @Override
    public void close() {
        bar.close();
        draw("\033[K");
    }

    private void draw(String line) {
        terminal.print("\r" + line);
        terminal.flush();
    }
}
