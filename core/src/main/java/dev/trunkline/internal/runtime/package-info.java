/** Threads, background loops, and what belongs to the process. */
@NullMarked
package dev.trunkline.internal.runtime;

import org.jspecify.annotations.NullMarked;
