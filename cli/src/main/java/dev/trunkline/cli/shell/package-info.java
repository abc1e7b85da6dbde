/** The caller's streams, variables and terminal. */
@NullMarked
package dev.trunkline.cli.shell;

import org.jspecify.annotations.NullMarked;
