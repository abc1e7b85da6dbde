/** The server, its guard and its routes. Not for users. */
@NullMarked
package dev.trunkline.dashboard.internal.web;

import org.jspecify.annotations.NullMarked;
