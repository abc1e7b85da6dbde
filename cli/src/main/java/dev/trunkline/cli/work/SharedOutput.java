package dev.trunkline.cli.work;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;

/**
 * The standard output of all programs. They inherit it, unless it is a pipe: then it is written here, since its reader may
 * go, and that must not look like a failure of every message.
 */
public final class SharedOutput {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final boolean pipe;
    private volatile boolean readerIsGone;

    public SharedOutput(boolean pipe) {
        this.pipe = pipe;
    }

    public boolean readerIsGone() {
        return readerIsGone;
    }

    Redirect redirect() {
        return pipe ? Redirect.PIPE : Redirect.INHERIT;
    }

    synchronized void write(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            readerIsGone = true;
        }
    }
}
