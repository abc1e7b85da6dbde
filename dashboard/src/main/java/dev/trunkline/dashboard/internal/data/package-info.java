/** What the pages read from the database. Not for users. */
@NullMarked
package dev.trunkline.dashboard.internal.data;

import org.jspecify.annotations.NullMarked;
