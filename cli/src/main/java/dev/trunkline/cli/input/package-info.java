/** Reads the bodies of messages from what a user typed or saved. */
@NullMarked
package dev.trunkline.cli.input;

import org.jspecify.annotations.NullMarked;
