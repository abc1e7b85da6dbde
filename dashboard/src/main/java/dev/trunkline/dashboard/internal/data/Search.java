package dev.trunkline.dashboard.internal.data;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which messages to list.
 *
 * @param key with a live state, the key's messages in all of those
 * @param error the kind of error of a group of dead letters
 * @param after the place of the last message that was passed
 */
public record Search(
        String queue,
        State state,
        @Nullable String key,
        @Nullable String bodyText,
        @Nullable String error,
        @Nullable String after,
        boolean longer) {

    public Duration budget() {
        return Duration.ofMillis(longer ? 5_000 : 120);
    }

    public boolean isFiltered() {
        return key != null || bodyText != null || error != null;
    }

    public boolean spansLiveStates() {
        return key != null && state.isLive();
    }

    public Search from(@Nullable String place, boolean searchLonger) {
        return new Search(queue, state, key, bodyText, error, place, searchLonger);
    }
}
