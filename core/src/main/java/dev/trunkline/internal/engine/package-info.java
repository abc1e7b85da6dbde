/** Puts the parts of one Trunkline together, and closes them. */
@NullMarked
package dev.trunkline.internal.engine;

import org.jspecify.annotations.NullMarked;
