package dev.trunkline.bench;

import dev.trunkline.Trunkline;
import dev.trunkline.bench.rig.ChildJvm;
import dev.trunkline.bench.rig.Database;

/** Installs the schema. It runs on the libraries of other commits, so it keeps to the public API of version 1. */
final class InstallProgram {
    static final int HEAP_MB = 64;

    private InstallProgram() {}

    public static void main(String[] arguments) throws Exception {
        try (Database database = Database.at(ChildJvm.url(), 4)) {
            Trunkline.open(database.pool()).close();
        }
        ChildJvm.answer(true);
    }
}
