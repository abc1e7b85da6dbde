package dev.trunkline.bench;

import tools.jackson.databind.json.JsonMapper;

/** The body of every message that is not empty: 80 bytes as JSON. */
record Body(String text) {
    static final Body SAMPLE = new Body("abc".repeat(23));
    static final String JSON = JsonMapper.shared().writeValueAsString(SAMPLE);
}
