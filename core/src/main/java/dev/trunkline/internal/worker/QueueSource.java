package dev.trunkline.internal.worker;

import dev.trunkline.internal.handler.HandlerInvoker;

/** A queue that a worker takes from. The weight is 0 in strict order. */
public record QueueSource(String queue, int weight, HandlerInvoker<?> invoker) {}
