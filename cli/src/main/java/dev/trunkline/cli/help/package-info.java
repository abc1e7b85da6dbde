/** The commands that describe the others. */
@NullMarked
package dev.trunkline.cli.help;

import org.jspecify.annotations.NullMarked;
