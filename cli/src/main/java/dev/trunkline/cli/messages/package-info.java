/** The commands that act on stored messages: live, dead or archived. */
@NullMarked
package dev.trunkline.cli.messages;

import org.jspecify.annotations.NullMarked;
