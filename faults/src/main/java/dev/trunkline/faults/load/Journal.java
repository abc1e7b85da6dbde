package dev.trunkline.faults.load;

import dev.trunkline.Delivery;

/**
 * A process's history, on its standard output: see the table {@code history} in history.sql. Each line is with the suite
 * before the next thing is done, so a kill loses none.
 */
public final class Journal {
    private Journal() {}

    /** Microseconds by a clock that all processes of the machine share, and that no fault moves. */
    public static long now() {
        return System.nanoTime() / 1000;
    }

    public static String line(String event, long at, long number, long amount, String text) {
        return event + "," + at + "," + number + "," + amount + "," + text + "\n";
    }

    static void write(String event, long at, long number, long amount, String text) {
        System.out.print(line(event, at, number, amount, text));
    }

    /** What became of the send of these consecutive messages. */
    static void sent(String outcome, long first, int count, String key) {
        write(outcome, now(), first, count, key);
    }

    static void held(String event, long at, String queue, Delivery<Job> delivery) {
        write(event, at, delivery.body().number(), delivery.attempt(), queue);
    }
}
