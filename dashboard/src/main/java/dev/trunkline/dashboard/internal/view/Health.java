package dev.trunkline.dashboard.internal.view;

import dev.trunkline.dashboard.internal.data.History;
import dev.trunkline.dashboard.internal.data.History.Rates;
import dev.trunkline.dashboard.internal.data.Queue;
import dev.trunkline.dashboard.internal.data.State;
import java.time.Duration;

/** Whether a queue keeps up, and if not, how long it takes to drain at the last minute's rates. */
public record Health(String tone, String label, String detail) {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    public static Health of(Queue queue, History recent) {
        long backlog = queue.backlog().value();
        Rates rates = recent.rates().orElse(null);
        if (queue.paused()) {
            return new Health("warning", "Paused", "");
        }
        // Messages that wait for their key have no age yet, so they are judged by how long they will take.
        boolean keysKeepUp = rates == null || queue.count(State.WAITING).value() <= rates.out() * PATIENCE.toSeconds();
        if (queue.oldestReadyAge().compareTo(PATIENCE) < 0 && keysKeepUp) {
            boolean idle = backlog + queue.count(State.LEASED).value() == 0 && (rates == null || rates.out() == 0);
            return idle ? new Health("quiet", "Idle", "") : new Health("good", "Keeping up", "");
        }
        if (rates == null) {
            return new Health("warning", "Behind", "No rates yet");
        }
        if (rates.out() == 0) {
            return new Health("bad", "Not draining", "Nothing left it in the last minute");
        }
        if (rates.out() > rates.in()) {
            return new Health(
                    "warning", "Catching up", "Drains in " + time(backlog, rates.out() - rates.in()) + " at this rate");
        }
        return new Health("bad", "Falling behind", "Drains in " + time(backlog, rates.out()) + " if sends stop");
    }

    private static String time(long messages, double perSecond) {
        long seconds = (long) Math.ceil(Math.min(messages / perSecond, 1e12));
        return Format.duration(seconds < 120 ? Duration.ofSeconds(seconds) : Duration.ofMinutes((seconds + 30) / 60));
    }
}
