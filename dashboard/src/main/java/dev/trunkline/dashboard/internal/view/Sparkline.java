package dev.trunkline.dashboard.internal.view;

import dev.trunkline.dashboard.internal.data.History;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A queue's recent backlog, as the points of an SVG line in a box of 100 by 30. */
public record Sparkline(String line, long peak) {
    // So that a backlog of one or two does not look like a mountain.
    private static final double LOWEST_SCALE = 10;

    public static Sparkline of(History recent) {
        List<Long> backlog = recent.points().stream()
                .map(point -> point.ready() + point.waiting())
                .toList();
        long peak = backlog.stream().reduce(0L, Math::max);
        var line = new StringJoiner(" ");
        for (int i = 0; backlog.size() > 1 && i < backlog.size(); i++) {
            double x = 100.0 * i / (backlog.size() - 1);
            double y = 29 - 27 * backlog.get(i) / Math.max((double) peak, LOWEST_SCALE);
            line.add(String.format(Locale.ROOT, "%.1f,%.1f", x, y));
        }
        return new Sparkline(line.toString(), peak);
    }
}
