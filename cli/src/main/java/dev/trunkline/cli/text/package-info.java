/** Words, tables and times, as people type and read them. */
@NullMarked
package dev.trunkline.cli.text;

import org.jspecify.annotations.NullMarked;
