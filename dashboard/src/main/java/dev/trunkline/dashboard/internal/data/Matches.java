package dev.trunkline.dashboard.internal.data;

/** How many dead letters an action covers. Unless the count is exact, there may be more. */
public record Matches(long count, boolean exact) {}
