/** Trunkline's API. Start at {@link dev.trunkline.Trunkline}. */
@NullMarked
package dev.trunkline;

import org.jspecify.annotations.NullMarked;
