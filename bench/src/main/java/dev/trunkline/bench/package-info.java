/** The benchmark. Each {@link dev.trunkline.bench.Scenario} is one class; docs/performance.md gives their methods. */
@NullMarked
package dev.trunkline.bench;

import org.jspecify.annotations.NullMarked;
