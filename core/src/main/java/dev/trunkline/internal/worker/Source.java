package dev.trunkline.internal.worker;

/** A queue that a worker takes from. The weight is 0 in strict order. */
public record Source(String queue, int weight, Job<?> job) {}
