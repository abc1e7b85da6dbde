package dev.trunkline.dashboard.internal.view;

import dev.trunkline.dashboard.internal.data.History;
import dev.trunkline.dashboard.internal.data.History.Point;
import dev.trunkline.dashboard.internal.data.History.Seconds;
import dev.trunkline.dashboard.internal.data.Queue;
import dev.trunkline.dashboard.internal.data.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** One chart of a queue. {@code json} is what charts.js draws, and is null if there is nothing to draw. */
public record Chart(String title, String note, @Nullable String json) {
    private static final String JAVA_ONLY = "Java workers only";

    private record Series(String label, String colour, Function<Point, @Nullable Number> value) {}

    public static List<Chart> all(Queue queue, History history, History recent, Instant now) {
        var drawing = new Drawing(history, latest(queue, recent, now), now);
        boolean estimated = history.points().stream().anyMatch(Point::estimated);
        return List.of(
                drawing.chart(
                        "Depth",
                        estimated ? "Large counts are estimates" : "Messages",
                        "count",
                        new Series("Ready", "ready", Point::ready),
                        new Series("Delayed", "delayed", Point::delayed),
                        new Series("Leased", "leased", Point::leased),
                        new Series("Waiting", "waiting", Point::waiting)),
                drawing.chart(
                        "Oldest age",
                        "Of a ready message",
                        "time",
                        new Series("Oldest", "ready", Point::oldestReadySeconds)),
                drawing.chart(
                        "Throughput",
                        "Messages a second",
                        "rate",
                        new Series("In", "ready", Point::in),
                        new Series("Out", "leased", Point::out)),
                drawing.chart(
                        "Failures",
                        JAVA_ONLY,
                        "rate",
                        new Series("Failed attempts", "delayed", Point::failed),
                        new Series("New dead letters", "dead", Point::died)),
                drawing.chart("Wait time", JAVA_ONLY, "time", percentiles(Point::waited)),
                drawing.chart("Run time", JAVA_ONLY, "time", percentiles(Point::ran)));
    }

    /** The counts of now, and the rest from the last 10 s. The last point of a chart may stand for an hour. */
    private static Point latest(Queue queue, History recent, Instant now) {
        Optional<Point> last = recent.points().stream()
                .reduce((earlier, later) -> later)
                .filter(point -> point.at().isAfter(now.minusSeconds(60)));
        return new Point(
                queue.name(),
                now,
                queue.count(State.READY).value(),
                queue.count(State.DELAYED).value(),
                queue.count(State.LEASED).value(),
                queue.count(State.WAITING).value(),
                queue.oldestReadyAge().toMillis() / 1000.0,
                false,
                last.map(Point::in).orElse(Double.NaN),
                last.map(Point::out).orElse(Double.NaN),
                last.map(Point::failed).orElse(Double.NaN),
                last.map(Point::died).orElse(Double.NaN),
                last.map(Point::waited).orElse(null),
                last.map(Point::ran).orElse(null));
    }

    private static Series[] percentiles(Function<Point, @Nullable Seconds> times) {
        return new Series[] {
            new Series("Median", "ready", point -> part(times.apply(point), Seconds::median)),
            new Series("p99", "waiting", point -> part(times.apply(point), Seconds::p99))
        };
    }

    private static @Nullable Number part(@Nullable Seconds times, Function<Seconds, Number> percentile) {
        return times == null ? null : percentile.apply(times);
    }

    /** Lays the points on every step of the range, so that a time without samples is a gap and not a slope. */
    private static final class Drawing {
        private final Map<Long, Point> points = new HashMap<>();
        private final long[] steps;

        private final Point latest;

        Drawing(History history, Point latest, Instant now) {
            this.latest = latest;
            long step = history.range().step.toSeconds();
            long first = now.minus(history.range().span).getEpochSecond() / step;
            steps = LongStream.rangeClosed(first, now.getEpochSecond() / step)
                    .map(n -> n * step)
                    .toArray();
            history.points().forEach(point -> points.put(point.at().getEpochSecond(), point));
        }

        Chart chart(String title, String note, String unit, Series... all) {
            List<Map<String, Object>> drawn = new ArrayList<>();
            boolean any = false;
            for (Series series : all) {
                List<@Nullable Number> values = new ArrayList<>();
                for (long step : steps) {
                    Point point = points.get(step);
                    Number value = point == null ? null : series.value().apply(point);
                    any |= value != null;
                    values.add(value);
                }
                Number last = Objects.requireNonNullElse(series.value().apply(latest), Double.NaN);
                drawn.add(Map.of("label", series.label(), "colour", series.colour(), "values", values, "latest", last));
            }
            Map<String, Object> json = Map.of("unit", unit, "times", steps, "series", drawn);
            return new Chart(title, note, any ? JsonMapper.shared().writeValueAsString(json) : null);
        }
    }
}
