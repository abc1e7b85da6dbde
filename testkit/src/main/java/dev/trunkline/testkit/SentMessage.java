package dev.trunkline.testkit;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message with the options that it was sent with.
 *
 * @param delay from the send until it was due
 */
public record SentMessage<T>(
        long id,
        T body,
        Map<String, String> headers,
        @Nullable String key,
        @Nullable String uniqueKey,
        int priority,
        Duration delay) {}
