package dev.trunkline.dashboard.internal.data;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

public enum State {
    READY,
    DELAYED,
    LEASED,
    WAITING,
    DEAD,
    ARCHIVED;

    /** Those that {@code stats} counts. */
    public static List<State> counted() {
        return List.of(READY, DELAYED, LEASED, WAITING, DEAD);
    }

    public static State named(String word) {
        return Stream.of(values())
                .filter(state -> state.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no state '" + word + "'. Give ready, delayed, leased, waiting, dead or archived."));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String title() {
        return name().charAt(0) + word().substring(1);
    }

    public boolean isLive() {
        return this != DEAD && this != ARCHIVED;
    }
}
