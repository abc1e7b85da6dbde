package dev.trunkline.internal;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The checked options of a send, with the headers as JSON. */
public record Envelope(
        @Nullable String headers,
        @Nullable Duration delay,
        @Nullable Instant runAt,
        int priority) {}
