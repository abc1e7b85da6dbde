/** Which database a command works on, and how it connects. */
@NullMarked
package dev.trunkline.cli.database;

import org.jspecify.annotations.NullMarked;
