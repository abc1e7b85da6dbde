/** The commands that watch over a database: its doctor and its dashboard. */
@NullMarked
package dev.trunkline.cli.ops;

import org.jspecify.annotations.NullMarked;
