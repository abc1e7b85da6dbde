/** A PostgreSQL that Trunkline starts itself. Only for Trunkline's own modules: not part of its API. */
@NullMarked
package dev.trunkline.embedded;

import org.jspecify.annotations.NullMarked;
