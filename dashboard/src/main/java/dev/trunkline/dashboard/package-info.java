/** Web pages that show the queues. Start at {@link dev.trunkline.dashboard.Dashboard}. */
@NullMarked
package dev.trunkline.dashboard;

import org.jspecify.annotations.NullMarked;
