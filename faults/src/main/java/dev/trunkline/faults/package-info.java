/** Plans faults, records the history, and checks it. */
@NullMarked
package dev.trunkline.faults;

import org.jspecify.annotations.NullMarked;
