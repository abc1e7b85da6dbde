/** Installs, upgrades and checks the schema. */
@NullMarked
package dev.trunkline.internal.schema;

import org.jspecify.annotations.NullMarked;
