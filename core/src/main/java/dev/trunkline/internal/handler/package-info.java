/** Calling a user's handler: its deliveries, batches, transaction and outcome. */
@NullMarked
package dev.trunkline.internal.handler;

import org.jspecify.annotations.NullMarked;
