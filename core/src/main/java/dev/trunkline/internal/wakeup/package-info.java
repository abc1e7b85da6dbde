/** Waking idle workers when their queue has something for them. */
@NullMarked
package dev.trunkline.internal.wakeup;

import org.jspecify.annotations.NullMarked;
