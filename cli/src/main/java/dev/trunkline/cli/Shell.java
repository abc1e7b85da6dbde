package dev.trunkline.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;

/** What a command gets from its caller. Data goes to {@code out}, and talk to {@code err}. */
record Shell(InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment) {}
