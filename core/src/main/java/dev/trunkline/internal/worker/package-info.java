/** Claiming messages, running handlers and keeping their leases. Not API: it may change in any version. */
@NullMarked
package dev.trunkline.internal.worker;

import org.jspecify.annotations.NullMarked;
