/** The commands that act on a whole queue. */
@NullMarked
package dev.trunkline.cli.queues;

import org.jspecify.annotations.NullMarked;
