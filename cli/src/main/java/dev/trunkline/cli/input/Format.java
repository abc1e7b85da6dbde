package dev.trunkline.cli.input;

/** The kinds of file that hold messages. */
public enum Format {
    /** The elements of one array, or else one value after another. */
    JSON,
    /** One value after another, arrays too. */
    JSONL,
    CSV;

    public static Format of(String fileName) {
        if (fileName.matches("(?is).*\\.[ct]sv")) {
            return CSV;
        }
        return fileName.matches("(?is).*\\.(jsonl|ndjson)") ? JSONL : JSON;
    }
}
