/** Working out and firing schedules. Not API: it may change in any version. */
@NullMarked
package dev.trunkline.internal.schedule;

import org.jspecify.annotations.NullMarked;
