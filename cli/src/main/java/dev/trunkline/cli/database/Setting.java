package dev.trunkline.cli.database;

/** The value of one connection parameter. {@code origin} is what a message calls it, such as {@code PGSSLMODE}. */
record Setting(String origin, String value) {
    /** It never quotes the value, which may be a password that has slipped into the wrong place. */
    IllegalArgumentException refusal(String problemAndAdvice) {
        return new IllegalArgumentException(origin + " " + problemAndAdvice);
    }

    @Override
    public String toString() {
        return origin;
    }
}
