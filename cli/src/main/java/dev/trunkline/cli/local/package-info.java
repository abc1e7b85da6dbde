/** The commands for the local PostgreSQL. */
@NullMarked
package dev.trunkline.cli.local;

import org.jspecify.annotations.NullMarked;
