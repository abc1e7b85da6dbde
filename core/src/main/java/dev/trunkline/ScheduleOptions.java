package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.store.Envelope;
import java.util.function.Consumer;

/** Options for a schedule. */
public final class ScheduleOptions {
    MissedRuns missedRuns = MissedRuns.ONCE;
    Consumer<SendOptions> send = options -> {};

    ScheduleOptions() {}

    /** {@link MissedRuns#ONCE} by default. */
    public ScheduleOptions missedRuns(MissedRuns rule) {
        missedRuns = requireNonNull(rule, "rule");
        return this;
    }

    /** Headers, a priority or keys for each message. With a unique key, an occurrence is dropped while the last is not done. */
    public ScheduleOptions send(Consumer<SendOptions> options) {
        Envelope.Timing timing = SendOptions.envelope(options).timing();
        if (timing.delay() != null || timing.runAt() != null) {
            throw new IllegalArgumentException(
                    "a schedule's messages take no delay or runAt. Change its times instead.");
        }
        send = options;
        return this;
    }
}
