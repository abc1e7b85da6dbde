package dev.trunkline.bench;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What some scenarios compare with, and are skipped without. */
record Peers(@Nullable Path baseline, @Nullable String pgmqUrl) {}
