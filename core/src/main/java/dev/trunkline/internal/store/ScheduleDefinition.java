package dev.trunkline.internal.store;

import dev.trunkline.MissedRuns;
import java.time.Instant;

/** What a schedule is declared with. The body is JSON. */
public record ScheduleDefinition(
        String name,
        ScheduleTiming timing,
        MissedRuns missedRuns,
        Instant firstAt,
        String queue,
        String body,
        Envelope envelope) {}
