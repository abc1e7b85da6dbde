/** Telling metrics, traces and the history what a Trunkline does. */
@NullMarked
package dev.trunkline.internal.observe;

import org.jspecify.annotations.NullMarked;
