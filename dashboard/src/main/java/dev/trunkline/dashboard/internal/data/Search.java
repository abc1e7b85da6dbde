package dev.trunkline.dashboard.internal.data;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which messages to list.
 *
 * @param state null for all
 * @param key with a live state, the key's messages in all of those
 * @param text looked for in bodies and errors
 * @param error the kind of error of a group of dead letters
 * @param after the place of the last message that was passed. In a search of all states, its state and a colon come first
 */
public record Search(
        String queue,
        @Nullable State state,
        @Nullable String key,
        @Nullable String text,
        @Nullable String error,
        @Nullable String after,
        boolean longer) {
    private static final int LONGEST_TEXT = 500;

    public Search {
        if (text != null && text.length() > LONGEST_TEXT) {
            throw new IllegalArgumentException("The search is too long. Give up to " + LONGEST_TEXT + " characters.");
        }
    }

    public Duration budget() {
        return Duration.ofMillis(longer ? 5_000 : 120);
    }

    public boolean isFiltered() {
        return key != null || text != null || error != null;
    }

    public boolean spansStates() {
        return state == null || (key != null && state.isLive());
    }

    public Search from(@Nullable String place, boolean searchLonger) {
        return new Search(queue, state, key, text, error, place, searchLonger);
    }

    /** From its start. Only dead letters have groups. */
    public Search in(@Nullable State other) {
        return new Search(queue, other, key, text, other == State.DEAD ? error : null, null, false);
    }

    /** The lists of a search of all states: those that are mostly short come first. */
    List<State> lists() {
        return key != null
                ? List.of(State.READY, State.DEAD, State.ARCHIVED)
                : List.of(State.DEAD, State.LEASED, State.DELAYED, State.WAITING, State.READY, State.ARCHIVED);
    }

    /** The text as an expression for PostgreSQL, which finds it both as JSON spells it and as it is. */
    @Nullable
    String pattern() {
        return text == null
                ? null
                : text.codePoints().mapToObj(Search::patternOf).collect(joining());
    }

    private static String patternOf(int c) {
        if (c > 127) {
            // The database's locale may know no case beyond ASCII.
            return "[" + Character.toString(c) + Character.toString(Character.toLowerCase(Character.toUpperCase(c)))
                    + Character.toString(Character.toUpperCase(c)) + "]";
        }
        return switch (c) {
            case '\\' -> "\\\\{1,2}";
            case '"' -> "\\\\?\"";
            case '\t' -> "\\\\t";
            default -> (Character.isLetterOrDigit(c) ? "" : "\\") + (char) c;
        };
    }
}
