/** Trunkline's metrics and traces, by Micrometer. */
@SuppressWarnings("requires-transitive-automatic") // Micrometer fixes its modules' names in its manifests.
module dev.trunkline.micrometer {
    requires transitive dev.trunkline;
    requires transitive micrometer.core;
    requires transitive micrometer.observation;
    requires micrometer.commons;

    exports dev.trunkline.micrometer;
}
