package dev.trunkline.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The end of a program's standard error, which it also passes on. */
final class ErrorTail {
    private static final int KEPT_BYTES = 2000;

    private volatile byte[] tail = {};

    void add(byte[] bytes) {
        byte[] all = ByteBuffer.allocate(tail.length + bytes.length)
                .put(tail)
                .put(bytes)
                .array();
        tail = Arrays.copyOfRange(all, Math.max(0, all.length - KEPT_BYTES), all.length);
        System.err.writeBytes(bytes);
        System.err.flush();
    }

    String text() {
        return new String(tail, UTF_8).strip();
    }
}
