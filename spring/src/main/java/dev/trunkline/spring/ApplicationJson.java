package dev.trunkline.spring;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trunkline.internal.check.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The application's JSON settings, but lenient about fields, since a class may change while its messages are queued. */
final class ApplicationJson {
    private static final boolean HAS_JACKSON_2 =
            ClassUtils.isPresent("com.fasterxml.jackson.databind.ObjectMapper", ApplicationJson.class.getClassLoader());

    private ApplicationJson() {}

    static Optional<JsonMapper> in(BeanFactory beans) {
        JsonMapper mapper = beans.getBeanProvider(JsonMapper.class).getIfUnique();
        if (mapper == null) {
            return HAS_JACKSON_2 ? Jackson2.in(beans) : Optional.empty();
        }
        return Optional.of(mapper.rebuild()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build());
    }

    /** Spring Boot 3's mapper, behind the two methods that Trunkline calls. */
    private static final class Jackson2 extends JsonMapper {
        private static final long serialVersionUID = 1;

        private final ObjectMapper mapper;

        private Jackson2(ObjectMapper mapper) {
            this.mapper = mapper;
        }

        static Optional<JsonMapper> in(BeanFactory beans) {
            // This class is a mapper of Jackson 3 too. If that cannot start, Json says why.
            var unused = Json.standard();
            ObjectMapper mapper = beans.getBeanProvider(ObjectMapper.class).getIfUnique();
            return mapper == null ? Optional.empty() : Optional.of(new Jackson2(mapper));
        }

        @Override
        public String writeValueAsString(Object value) {
            try {
                return value instanceof JsonNode ? super.writeValueAsString(value) : mapper.writeValueAsString(value);
            } catch (JsonProcessingException e) {
                throw new IllegalArgumentException("the value cannot be written as JSON: " + e.getOriginalMessage(), e);
            }
        }

        @Override
        public <T> T readValue(String json, Class<T> type) {
            try {
                return JsonNode.class.isAssignableFrom(type)
                        ? super.readValue(json, type)
                        : mapper.reader()
                                .without(
                                        com.fasterxml.jackson.databind.DeserializationFeature
                                                .FAIL_ON_UNKNOWN_PROPERTIES)
                                .readValue(json, type);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
