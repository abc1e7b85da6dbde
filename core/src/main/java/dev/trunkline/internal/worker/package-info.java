/** Claiming messages for free slots, keeping their leases, and writing their outcomes. */
@NullMarked
package dev.trunkline.internal.worker;

import org.jspecify.annotations.NullMarked;
