package dev.trunkline.pgmq;

import org.junit.jupiter.api.Tag;

/** The same calls on messages that Trunkline's own API has stored in packs. */
@Tag("packed")
class PackedMessageTest extends MessageTest {
    @Override
    protected boolean packed() {
        return true;
    }
}
