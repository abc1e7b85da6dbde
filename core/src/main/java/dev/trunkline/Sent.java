package dev.trunkline;

/**
 * What a send stored.
 *
 * @param id the message's id in its queue; ids rise, with gaps
 * @param duplicate true if nothing was stored since another message has the same unique key; the id is that message's
 */
public record Sent(long id, boolean duplicate) {}
