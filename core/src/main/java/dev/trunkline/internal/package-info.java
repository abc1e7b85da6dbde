/** Not for users: anything in this package and those below it may change in any version. */
@NullMarked
package dev.trunkline.internal;

import org.jspecify.annotations.NullMarked;
