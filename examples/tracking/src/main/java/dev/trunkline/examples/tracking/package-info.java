/** Link tracking: a {@link Tracker} stores events with ids that it loads in one {@link Way}. {@link Tour} compares them. */
@NullMarked
package dev.trunkline.examples.tracking;

import org.jspecify.annotations.NullMarked;
