/** A link shortener: {@link Site} sends to the {@link Queues}, and {@link Workers} do the rest. {@link Tour} runs it. */
@NullMarked
package dev.trunkline.examples.shortener;

import org.jspecify.annotations.NullMarked;
