/** Every call from Java to the queue's SQL, with what those calls take and return. */
@NullMarked
package dev.trunkline.internal.store;

import org.jspecify.annotations.NullMarked;
