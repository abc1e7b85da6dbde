/** Data transfers in Spring Boot: see {@link Transfers}. {@link Tour} runs them, and kills a worker. */
@NullMarked
package dev.trunkline.examples.transfers;

import org.jspecify.annotations.NullMarked;
