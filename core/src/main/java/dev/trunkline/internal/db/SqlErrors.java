package dev.trunkline.internal.db;

import dev.trunkline.TrunklineException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** What the database's errors mean. */
public final class SqlErrors {
    private SqlErrors() {}

    public static RuntimeException translate(SQLException e) {
        String message = String.valueOf(e.getMessage());
        ServerErrorMessage server = e instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        if (server != null) {
            message = server.getMessage() + (server.getHint() == null ? "" : ". " + server.getHint());
        }
        boolean badInput = state(e).startsWith("22") || state(e).startsWith("54");
        return badInput ? new IllegalArgumentException(message, e) : new TrunklineException(message, e);
    }

    /** The connection broke or the server ended it, so a commit on its way may or may not have happened. */
    public static boolean connectionLost(SQLException e) {
        // A server that ends it for another reason, such as a full disk, gives that first.
        return Stream.iterate(e, Objects::nonNull, SQLException::getNextException)
                .anyMatch(each -> state(each).startsWith("08") || state(each).startsWith("57P"));
    }

    /** Also true of a connection to a primary that has turned read-only: a new one may reach its successor. */
    static boolean spoilsConnection(SQLException e) {
        return connectionLost(e) || state(e).equals("25006");
    }

    /** The fault is the server's and not the call's: out of reach or of resources, a deadlock, a timeout. */
    public static boolean isTransient(SQLException e) {
        return spoilsConnection(e) || state(e).matches("(40|53|57|58).*|55P03");
    }

    /** The database gave no answer, or none can be had on this connection. No other call would have fared better. */
    public static boolean outOfReach(Throwable fault) {
        return sqlCause(fault).filter(e -> !isRefusal(e)).isPresent();
    }

    /** The server turned the statement down, so its transaction is rolled back, and the connection is sound. */
    public static boolean refused(Throwable fault) {
        return sqlCause(fault).filter(SqlErrors::isRefusal).isPresent();
    }

    /** The statement gave up waiting for another transaction. */
    public static boolean metLock(RuntimeException e) {
        return state(e).equals("55P03");
    }

    public static boolean permissionDenied(RuntimeException e) {
        return state(e).equals("42501");
    }

    public static boolean isTransient(RuntimeException e) {
        return sqlCause(e).filter(SqlErrors::isTransient).isPresent();
    }

    /** JDBC has no state for it, but the pools agree on the word, and give no state of their own. */
    static boolean poolClosed(SQLException e) {
        return e.getSQLState() == null && String.valueOf(e.getMessage()).contains("closed");
    }

    private static boolean isRefusal(SQLException e) {
        return e instanceof PSQLException driver && driver.getServerErrorMessage() != null && !spoilsConnection(e);
    }

    private static Optional<SQLException> sqlCause(Throwable fault) {
        return Stream.iterate(fault, Objects::nonNull, Throwable::getCause)
                .limit(10)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .findFirst();
    }

    public static boolean unknownQueue(RuntimeException e) {
        return state(e).equals("42P01") && String.valueOf(e.getMessage()).startsWith("queue ");
    }

    /** The SQLSTATE behind a translated error. */
    public static String state(RuntimeException e) {
        return e.getCause() instanceof SQLException cause ? state(cause) : "";
    }

    private static String state(SQLException e) {
        return Objects.toString(e.getSQLState(), "");
    }
}
