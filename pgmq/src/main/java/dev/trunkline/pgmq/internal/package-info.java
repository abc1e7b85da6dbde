/** For Trunkline's own modules. It may change in any version. */
@NullMarked
package dev.trunkline.pgmq.internal;

import org.jspecify.annotations.NullMarked;
