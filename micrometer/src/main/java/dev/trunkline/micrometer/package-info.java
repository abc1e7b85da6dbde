/** Metrics and traces: see {@link TrunklineMetrics} and {@link TrunklineTracing}. */
@NullMarked
package dev.trunkline.micrometer;

import org.jspecify.annotations.NullMarked;
