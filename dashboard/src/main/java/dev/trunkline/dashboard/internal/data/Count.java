package dev.trunkline.dashboard.internal.data;

/** A number of messages. */
public record Count(long value, boolean estimated) {
    public static final Count ZERO = new Count(0, false);

    public Count plus(Count other) {
        return new Count(value + other.value, estimated || other.estimated);
    }
}
