/** The servers, networks and disks that can be broken. All are on loopback. */
@NullMarked
package dev.trunkline.faults.rig;

import org.jspecify.annotations.NullMarked;
