package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PermissionsTest extends DatabaseTest {
    private static final Map<String, List<String>> CALLS = Map.of(
            "send",
            List.of("select trunkline.send('jobs', '1')", "select trunkline.publish('news', '1')"),
            "work",
            List.of(
                    "select trunkline.receive('jobs')",
                    "select trunkline.ack('jobs', 1, 1)",
                    "select trunkline.maintain()"),
            "read",
            List.of(
                    "select trunkline.stats()",
                    "select trunkline.doctor()",
                    "table trunkline.messages",
                    "table trunkline.archived"),
            "manage",
            List.of(
                    "select trunkline.purge('jobs')",
                    "select trunkline.create_queue('more')",
                    "select trunkline.drop_queue('more')"),
            "the owner",
            List.of(
                    "table trunkline._message",
                    "delete from trunkline._queue",
                    "select trunkline._stamp(1)",
                    "select trunkline.grant_access(current_user, 'manage')",
                    "create table trunkline.mine ()"));

    private Session roleWith(String access) {
        String role = db.newRole(access);
        db.run("select trunkline.grant_access(?, ?)", role, access);
        return db.closeAtEnd(new Session(db.url(role)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"send", "work", "read", "manage"})
    void aRoleCanDoWhatItWasGrantedAndNothingElse(String access) {
        create("{}");
        Session role = roleWith(access);

        CALLS.forEach((needed, calls) -> calls.forEach(call -> {
            if (needed.equals(access)) {
                role.run(call);
            } else {
                assertThatThrownBy(() -> role.run(call)).as(call).hasMessageContaining("permission denied");
            }
        }));
    }

    @Test
    void noFunctionIsOpenToEveryoneAndNoneRunsAsTheOwnerOnItsCallersSearchPath() {
        assertThat(db.rows("""
                select proname from pg_proc where pronamespace = 'trunkline'::regnamespace
                   and (has_function_privilege('public', oid, 'execute')
                        or prosecdef and not coalesce('search_path=pg_catalog, pg_temp' = any (proconfig), false))""")).isEmpty();
    }

    @Test
    void aCallersOwnFunctionsAndTablesAreNeverUsed() {
        create("{}");
        Session sender = roleWith("send");
        db.run("create schema mine authorization " + sender.text("select current_user"));
        sender.run("""
                create function mine.lower(text) returns text language plpgsql as $$ begin raise 'hijacked'; end $$;
                create domain pg_temp.text as int;
                set search_path = mine, pg_temp, pg_catalog""");
        assertThatThrownBy(() -> sender.run("select lower('A'::pg_catalog.text)"))
                .hasMessageContaining("hijacked");

        sender.run("select trunkline.send('jobs', '1'), trunkline.send('jobs', '2', key => 'k', unique_key => 'u')");
        assertThat(counts()).isEqualTo("2 ready");
    }

    @Test
    void namesKeysAndPatternsFullOfQuotesStayText() {
        String text = "a'\"; drop schema trunkline cascade; -- \\ $$ %s %I {,} [(+?";
        String role = "r'\"; --" + db.newRole("plain");
        db.run("create role " + db.text("select quote_ident(?)", role));
        db.run("select trunkline.grant_access(?, 'read')", role);
        db.run("select trunkline.create_queue(?, '{\"archive_for\": \"1 day\"}')", text);
        db.run("select trunkline.subscribe(?, ?), trunkline.maintain()", text, text + ".*");

        assertThat(db.number("select trunkline.publish(?, '0')", "a.b")).isZero();
        assertThat(db.number("select trunkline.publish(?, '1', key => ?, unique_key => ?)", text + ".b", text, text))
                .isOne();
        db.run(
                "select trunkline.fail(?, id, token, ?, permanent => true) from trunkline.receive(?, worker => ?)",
                text,
                text,
                text,
                text);
        assertThat(db.rows("select unnest(array[queue, key, unique_key, error]) from trunkline.dead_letters"))
                .containsExactly(text, text, text, text);
        assertThat(db.number("select trunkline.redrive_all(?)", text)).isOne();
        assertThat(db.is(
                        "select trunkline.once(?, ?) and trunkline.ack(?, id, token) from trunkline.receive(?)",
                        text,
                        text,
                        text,
                        text))
                .isTrue();
        assertThat(db.text("select key from trunkline.archived where queue = ?", text))
                .isEqualTo(text);
        assertThat(db.is("select trunkline.drop_queue(?)", text)).isTrue();
    }
}
