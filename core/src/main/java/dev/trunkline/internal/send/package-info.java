/** The three ways to send: direct, in a commit shared between threads, and asynchronous. */
@NullMarked
package dev.trunkline.internal.send;

import org.jspecify.annotations.NullMarked;
