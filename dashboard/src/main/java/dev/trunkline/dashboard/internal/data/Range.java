package dev.trunkline.dashboard.internal.data;

import java.time.Duration;
import java.util.stream.Stream;

/** How far back a chart looks, and in what steps. No step is finer than history.sql keeps for that long. */
public enum Range {
    MINUTES("10m", "10 minutes", 600, 10),
    HOUR("hour", "Hour", 3_600, 60),
    DAY("day", "Day", 86_400, 600),
    WEEK("week", "Week", 604_800, 3_600);

    public final String word;
    public final String title;
    public final Duration span;
    public final Duration step;

    Range(String word, String title, int spanSeconds, int stepSeconds) {
        this.word = word;
        this.title = title;
        span = Duration.ofSeconds(spanSeconds);
        step = Duration.ofSeconds(stepSeconds);
    }

    public static Range named(String word) {
        return Stream.of(values())
                .filter(range -> range.word.equals(word))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("There is no range '" + word + "'. Give 10m, hour, day or week."));
    }
}
