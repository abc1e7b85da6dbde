/** Installs the {@code pgmq} schema. */
@NullMarked
package dev.trunkline.pgmq;

import org.jspecify.annotations.NullMarked;
