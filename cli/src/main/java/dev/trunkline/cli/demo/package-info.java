/** {@code trunkline demo}. Each scene uses Trunkline as an application would: through its public API alone. */
@NullMarked
package dev.trunkline.cli.demo;

import org.jspecify.annotations.NullMarked;
