package dev.trunkline.cli.input;

import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.check.Text;
import java.io.InputStream;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;

/** JSON Lines, or the elements of an array. Tokens are copied, since a tree takes many times the room of its text. */
final class JsonRecords implements Records {
    private final JsonParser parser;
    private boolean mayBeArray;
    private boolean inArray;

    JsonRecords(InputStream bytes, Format format) {
        try {
            parser = Json.standard().mapper().createParser(bytes);
        } catch (JacksonException e) {
            throw new BadLine(1, e.getOriginalMessage());
        }
        mayBeArray = format == Format.JSON;
    }

    @Override
    public @Nullable Body next() {
        long start = 0;
        try {
            if (advance() == null) {
                return null;
            }
            start = parser.currentTokenLocation().getLineNr();
            var body = new Body(start, copyValue());
            if (!inArray
                    && parser.hasToken(JsonToken.END_ARRAY)
                    && parser.currentTokenLocation().getLineNr() > start) {
                throw new IllegalArgumentException("an array runs over several lines. To send each element of a file"
                        + " that is one array, add --format json. To send it as one message, put it on one line.");
            }
            return body;
        } catch (IllegalArgumentException e) {
            throw new BadLine(start > 0 ? start : parser.currentLocation().getLineNr(), e.getMessage());
        } catch (StreamConstraintsException e) {
            throw new BadLine(start > 0 ? start : parser.currentLocation().getLineNr(), Bodies.TOO_DEEP);
        } catch (JacksonException e) {
            long line = parser.currentLocation().getLineNr();
            // A line that was cut short is noticed only on the next.
            throw new BadLine(
                    start > 0 ? start : line,
                    "this is not JSON" + (start > 0 && line > start ? " (as line " + line + " shows)" : "") + ": "
                            + Bodies.problem(e)
                            + (line == 1 && start == 0
                                    ? "\nFor CSV, add --format csv. For plain text, add --lines."
                                    : ""));
        }
    }

    /** Moves to the first token of the next body. */
    private @Nullable JsonToken advance() {
        JsonToken token = parser.nextToken();
        if (mayBeArray && token == JsonToken.START_ARRAY) {
            inArray = true;
            token = parser.nextToken();
        }
        mayBeArray = false;
        if (inArray && token == JsonToken.END_ARRAY) {
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException(
                        "more follows the array that the file began with. If each line is one message, add --format jsonl.");
            }
            return null;
        }
        return token;
    }

    private String copyValue() {
        var json = new StringWriter();
        try (JsonGenerator copy = Json.standard().mapper().createGenerator(json)) {
            int depth = 0;
            do {
                JsonToken token = parser.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                switch (token) {
                    case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> copy.writeNumber(parser.getString());
                    case VALUE_STRING -> copy.writeString(Text.requireStorable("the body", parser.getString()));
                    case PROPERTY_NAME -> copy.writeName(Text.requireStorable("the body", parser.getString()));
                    default -> copy.copyCurrentEvent(parser);
                }
            } while (depth > 0 && parser.nextToken() != null);
        }
        return json.toString();
    }
}
