/** The {@code work} command's worker, whose handler is another program. */
@NullMarked
package dev.trunkline.cli.work;

import org.jspecify.annotations.NullMarked;
