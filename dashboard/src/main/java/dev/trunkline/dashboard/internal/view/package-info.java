/** What the templates draw with. Not for users. */
@NullMarked
package dev.trunkline.dashboard.internal.view;

import org.jspecify.annotations.NullMarked;
