package dev.trunkline.cli.demo;

/** A figure that a scene expects, beside the one that the database gave. */
record Count(String what, long expected, long found) {
    boolean addsUp() {
        return expected == found;
    }
}
