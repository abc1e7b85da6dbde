/** The commands that make messages: at once, by topic, or on a schedule. */
@NullMarked
package dev.trunkline.cli.send;

import org.jspecify.annotations.NullMarked;
