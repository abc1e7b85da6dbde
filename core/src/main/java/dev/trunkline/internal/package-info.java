/** Talking to the database. Not API: it may change in any version. */
@NullMarked
package dev.trunkline.internal;

import org.jspecify.annotations.NullMarked;
