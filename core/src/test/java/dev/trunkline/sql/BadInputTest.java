package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.support.DatabaseTest;
import org.junit.jupiter.api.Test;

public class BadInputTest extends DatabaseTest {
    private static final String CASES = """
            send('nope', '1')                                         | 42P01 ERROR: queue "nope" does not exist
            receive('nope')                                           | queue "nope" does not exist
            stats('nope')                                             | queue "nope" does not exist
            create_queue('')                                          | "" is not a queue name
            create_queue(null)                                        | null is not a queue name
            create_queue(repeat('x', 101))                            | is not a queue name
            create_queue(E'a\\nb')                                    | "a\\nb" is not a queue name
            create_queue('new', '{"leese": "1 minute"}')              | there is no setting "leese"
            create_queue('new', '[]')                                 | settings are a JSON array
            create_queue('new', '{"lease": "-1 second"}')             | setting lease cannot be "-1 second"
            create_queue('new', '{"lease": "soon"}')                  | setting lease cannot be "soon"
            create_queue('new', '{"lease": null}')                    | setting lease cannot be null
            create_queue('new', '{"max_attempts": 0}')                | setting max_attempts cannot be 0
            create_queue('new', '{"max_attempts": 1.5}')              | setting max_attempts cannot be 1.5
            create_queue('new', '{"backoff_min": "2 hours"}')         | is over backoff_max
            send('jobs', '1', priority => 9)                          | priority 9 is out of range
            send('jobs', null)                                        | the body is null
            send('jobs', 'null')                                      | the body is null
            send('jobs', to_jsonb(repeat('x', 16777215)))             | the body is 16777217 bytes, over the limit
            send('jobs', concat(repeat('[', 101), repeat(']', 101))::jsonb) | nested more than 100 levels
            send('jobs', '1', '[1]')                                  | headers are a JSON array
            send('jobs', '1', jsonb_build_object('a', repeat('x', 70000))) | the headers object is
            send('jobs', '1', delay => '-1 second')                   | delay is negative
            send('jobs', '1', delay => '36525 days 1 second')         | delay is too long
            send('jobs', '1', delay => '101 years')                   | delay is too long
            send('jobs', '1', run_at => now() + '36526 days')         | run_at is too far off
            create_queue('new', '{"archive_for": "101 years"}')       | setting archive_for cannot be "101 years"
            send('jobs', '1', delay => '1 s', run_at => now())        | both delay and run_at
            send('jobs', '1', run_at => 'infinity')                   | run_at is too far off
            send_batch('jobs', array['1', null]::jsonb[])             | the body is null
            send_batch('jobs', array['1', to_jsonb(repeat('x', 16777215))]::jsonb[]) | over the limit
            send_batch('jobs', array['1', concat(repeat('[', 101), repeat(']', 101))]::jsonb[]) | nested more than 100
            send_batch('jobs', null)                                  | bodies is null
            send_batch('jobs', '{1,2}', '{"{}"}')                     | headers has 1 elements, but bodies has 2
            send('jobs', '1', key => '')                              | the key is 0 bytes long
            send('jobs', '1', unique_key => repeat('é', 501))         | the unique key is 1002 bytes long
            send_batch('jobs', '{1,2}', keys => '{a}')                | keys has 1 elements, but bodies has 2
            create_queue('new', '{"max_per_key": null}')              | setting max_per_key cannot be null
            create_queue('new', '{"packed": "maybe"}')                | setting packed cannot be "maybe"
            create_queue('new', '{"rate_limit": -1}')                 | setting rate_limit cannot be -1
            subscribe('jobs', 'a.b*')                                 | "a.b*" is not a pattern
            publish('a..b', '1')                                      | "a..b" is not a topic
            publish('a.*', '1')                                       | "a.*" is not a topic
            publish('unheard', null)                                  | the body is null
            replay_range('jobs', null)                                | is not a range of time
            pause('nope')                                             | queue "nope" does not exist
            once('jobs', null)                                        | the key is null
            receive('jobs', 0)                                        | max_messages is 0
            receive('jobs', 1, '-5 seconds')                          | lease is negative
            extend('jobs', 1, 1, '-5 seconds')                        | lease is negative
            fail('jobs', 1, 1, 'x', '-5 seconds')                     | retry_in is negative
            release('jobs', 1, 1, '-5 seconds')                       | delay is negative
            ack_batch('jobs', '{1,2}', '{1}')                         | tokens has 1 elements, but ids has 2
            checkpoint('jobs', 1, 1, to_jsonb(repeat('x', 1048576)))  | the checkpoint is 1048578 bytes
            """;

    @Test
    public void eachMistakeIsNamedWithAdviceAndStoresNothing() {
        create("{}");
        send(1);

        CASES.lines()
                .map(line -> line.split(" *\\| ", 2))
                .forEach(mistake -> assertThatThrownBy(() -> db.run("select trunkline." + mistake[0]), "%s", mistake[0])
                        .hasMessageContaining(mistake[1])
                        .hasMessageContaining("Hint: "));
        assertThat(db.rows("select queue, ready from trunkline.stats()")).containsExactly("jobs|1");
    }

    @Test
    public void inputAtTheLimitsIsAccepted() {
        create("{}");
        db.run("select trunkline.create_queue(repeat('é', 100))");
        db.run("select trunkline.send('jobs', concat(repeat('[', 100), '12345', repeat(']', 100))::jsonb)");
        db.run("select trunkline.send_batch('jobs', '{}')");

        assertThat(counts()).isEqualTo("1 ready");
    }
}
