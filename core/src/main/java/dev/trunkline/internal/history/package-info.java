/** Keeps the history that the dashboard draws. */
@NullMarked
package dev.trunkline.internal.history;

import org.jspecify.annotations.NullMarked;
