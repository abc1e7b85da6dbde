package dev.trunkline.examples.tracking;

/** A text that is stored as the id that it has in its table. */
record Name(Table table, String text) {
    enum Table {
        CUSTOMERS,
        URLS,
        EMAILS
    }
}
