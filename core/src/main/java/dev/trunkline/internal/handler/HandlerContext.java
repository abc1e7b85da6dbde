package dev.trunkline.internal.handler;

import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.observe.Observers;
import dev.trunkline.internal.store.QueueStore;

/** What calling a handler needs of its Trunkline. */
public record HandlerContext(QueueStore store, Json json, Observers observers) {}
