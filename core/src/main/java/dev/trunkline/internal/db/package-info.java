/** Connections, statements and their errors. Nothing here knows of queues. */
@NullMarked
package dev.trunkline.internal.db;

import org.jspecify.annotations.NullMarked;
