/** The commands that install and upgrade the schema. */
@NullMarked
package dev.trunkline.cli.schema;

import org.jspecify.annotations.NullMarked;
