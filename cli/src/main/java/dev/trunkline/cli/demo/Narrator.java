package dev.trunkline.cli.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/**
 * Tells the story, from any thread. On a terminal it has colours and one status line that it redraws. In a log it
 * writes plain lines, and the status about once a second.
 */
final class Narrator {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String BOLD = "1";
    private static final String DIM = "2";
    private static final String RED = "31";
    private static final String GREEN = "32";
    private static final String CYAN = "36";
    private static final int BAR_WIDTH = 16;

    private final PrintWriter out;
    private final boolean live;
    private final long startedAt = System.nanoTime();
    private long lastLineAt = startedAt;
    private boolean silent;

    Narrator(PrintWriter out, boolean live) {
        this.out = out;
        this.live = live;
    }

    void heading(String title) {
        line("");
        line(paint(BOLD, title));
    }

    void say(String text) {
        line(clock() + text);
    }

    void good(String text) {
        say(paint(GREEN, text));
    }

    void bad(String text) {
        say(paint(RED, text));
    }

    synchronized void status(String text) {
        if (live && !silent) {
            out.print(ERASE_LINE + clock() + paint(CYAN, text));
            out.flush();
        } else if (System.nanoTime() - lastLineAt > SECONDS.toNanos(1)) {
            say("  " + text);
        }
    }

    String bar(long done, long total) {
        int filled = (int) (BAR_WIDTH * Math.min(done, total) / total);
        String bar = (live ? "█" : "#").repeat(filled) + (live ? "░" : ".").repeat(BAR_WIDTH - filled);
        return live ? bar : "[" + bar + "]";
    }

    void tally(List<Count> counts) {
        heading(row("Read back from the database", "expected", "found"));
        for (Count count : counts) {
            line(row("  " + count.what(), count.expected(), count.found()) + "  "
                    + (count.addsUp() ? paint(GREEN, "ok") : paint(RED, "WRONG")));
        }
        line("");
        line(
                counts.stream().allMatch(Count::addsUp)
                        ? paint(GREEN, "Everything adds up.")
                        : paint(RED, "The counts do not add up."));
    }

    /** Says this, and nothing after it. */
    synchronized void lastWords(String text) {
        heading(text);
        silent = true;
    }

    private synchronized void line(String text) {
        if (!silent) {
            out.println((live ? ERASE_LINE : "") + text);
            lastLineAt = System.nanoTime();
        }
    }

    private String clock() {
        return paint(DIM, String.format(Locale.ROOT, "%5.1fs  ", (System.nanoTime() - startedAt) / 1e9));
    }

    private String paint(String style, String text) {
        return live ? "\033[" + style + "m" + text + "\033[0m" : text;
    }

    private static String row(String what, Object expected, Object found) {
        return String.format("%-50s %8s %8s", what, expected, found);
    }
}
