/** Tests for code that uses Trunkline: see {@link TrunklineExtension}. */
@NullMarked
package dev.trunkline.testkit;

import org.jspecify.annotations.NullMarked;
