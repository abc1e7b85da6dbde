package dev.trunkline.internal.store;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Either a cron expression and a zone, or an interval. */
public record ScheduleTiming(
        @Nullable String cron,
        @Nullable String zone,
        @Nullable Duration every) {}
