package dev.trunkline.micrometer;

import dev.trunkline.Trunkline;
import dev.trunkline.internal.Engines;
import io.micrometer.observation.ObservationRegistry;

/** Traces from a send to its handler, under OpenTelemetry's names for messaging. */
public final class TrunklineTracing {
    private TrunklineTracing() {}

    /**
     * From now on each send and each call of a handler is an observation, and the trace context travels in the message's
     * headers. Call it once for a {@code Trunkline}. A batch of several messages begins a trace of its own.
     */
    public static void enable(Trunkline trunkline, ObservationRegistry registry) {
        Engines.of(trunkline).observers().add(new Observations(registry));
    }
}
