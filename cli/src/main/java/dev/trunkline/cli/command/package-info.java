/** What all commands share. */
@NullMarked
package dev.trunkline.cli.command;

import org.jspecify.annotations.NullMarked;
