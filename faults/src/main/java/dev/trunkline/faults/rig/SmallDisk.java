package dev.trunkline.faults.rig;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system in memory that can be filled for real. It needs {@code faults/with-own-mounts}. */
public final class SmallDisk implements AutoCloseable {
    private static final long SIZE = 4L << 30;

    private final Path folder;

    SmallDisk(Path folder) throws IOException {
        this.folder = folder;
        Processes.run(new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=" + SIZE, "none", folder.toString()));
    }

    public void fill() throws IOException {
        FileStore store = Files.getFileStore(folder);
        resize(store.getTotalSpace() - store.getUnallocatedSpace() + (64 << 20));
        try (OutputStream ballast = Files.newOutputStream(folder.resolve("ballast"))) {
            while (true) {
                ballast.write(new byte[1 << 20]);
            }
        } catch (IOException e) {
            if (!String.valueOf(e.getMessage()).contains("No space left")) {
                throw e;
            }
        }
    }

    public void makeRoom() throws IOException {
        resize(SIZE);
        Files.delete(folder.resolve("ballast"));
    }

    private void resize(long bytes) throws IOException {
        Processes.run(new ProcessBuilder("mount", "-o", "remount,size=" + bytes, folder.toString()));
    }

    @Override
    public void close() throws IOException {
        Processes.run(new ProcessBuilder("umount", "--lazy", folder.toString()));
    }
}
