/** The programs that send and work, each in a process of its own. */
@NullMarked
package dev.trunkline.faults.load;

import org.jspecify.annotations.NullMarked;
