/** The {@code trunkline} command, with one class for each subcommand. Not part of Trunkline's Java API. */
@NullMarked
package dev.trunkline.cli;

import org.jspecify.annotations.NullMarked;
