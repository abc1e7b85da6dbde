/** The Spring Boot starter. Inject {@link dev.trunkline.Trunkline} to send, and mark handlers with {@link QueueHandler}. */
@NullMarked
package dev.trunkline.spring;

import org.jspecify.annotations.NullMarked;
