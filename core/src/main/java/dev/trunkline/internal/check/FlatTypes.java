package dev.trunkline.internal.check;

import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The types for which an unconfigured Jackson is sure to write sound JSON: simple values, and bare records of those. */
final class FlatTypes extends ClassValue<Boolean> {
    private static final Set<Class<?>> SIMPLE =
            Set.of(String.class, Boolean.class, Integer.class, Long.class, Double.class, UUID.class, Instant.class);

    @Override
    protected Boolean computeValue(Class<?> type) {
        // An annotation or an interface can bring a serializer of its own.
        return SIMPLE.contains(type)
                || (type.isRecord()
                        && type.getAnnotations().length == 0
                        && type.getInterfaces().length == 0
                        && Stream.of(type.getDeclaredFields()).allMatch(field -> field.getAnnotations().length == 0)
                        && Stream.of(type.getDeclaredMethods())
                                .allMatch(method -> method.getAnnotations().length == 0
                                        && !method.getName().matches("(get|is).+"))
                        && Stream.of(type.getRecordComponents())
                                .map(RecordComponent::getType)
                                .allMatch(part -> part.isPrimitive() || SIMPLE.contains(part)));
    }
}
