package dev.trunkline.pgmq;

/** The same calls on messages that Trunkline's own API has stored in packs. */
class PackedMessageTest extends MessageTest {
    @Override
    protected boolean packed() {
        return true;
    }
}
