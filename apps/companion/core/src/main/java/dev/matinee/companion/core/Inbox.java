package dev.matinee.companion.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The messages that arrive during a run that asked for them. Any other is dropped unread. */
public final class Inbox {
  private static final Pattern CODE = Pattern.compile("(?<![0-9])[0-9]{4,8}(?![0-9])");

  private record Message(String sender, String text) {}

  private final List<Message> messages = new ArrayList<>();
  private final Set<Message> spent = new HashSet<>();
  private long since = Long.MAX_VALUE;

  /** {@code at} tells a new message from an old one whose notification is shown again. */
  public synchronized void deliver(String sender, String text, long at) {
    if (at >= since && messages.size() < 1000) messages.add(new Message(sender, text));
  }

  public synchronized boolean isOpen() {
    return since != Long.MAX_VALUE;
  }

  public synchronized void open() {
    since = System.currentTimeMillis();
  }

  synchronized void close() {
    since = Long.MAX_VALUE;
    messages.clear();
    spent.clear();
  }

  /** The newest code. A message gives its code once, so a second step waits for a second one. */
  public synchronized String takeCode(String from) throws Failure {
    for (int index = messages.size() - 1; index >= 0; index--) {
      Message message = messages.get(index);
      String code = codeIn(message);
      if (code != null && isFrom(message, from) && spent.add(message)) return code;
    }
    throw new Failure("No message with a code came" + (from == null ? "" : " from " + from));
  }

  synchronized boolean has(String from, String words) {
    return messages.stream()
        .anyMatch(
            message ->
                isFrom(message, from)
                    && (words == null
                        ? codeIn(message) != null
                        : Words.containsWhole(
                            Target.collapse(message.text), Target.collapse(words))));
  }

  /** An error can quote the screen, and the screen can show a message or its code. */
  synchronized String redact(String error) {
    for (Message message : messages) {
      String text = Target.collapse(message.text);
      if (!text.isEmpty()) error = error.replace(text, "•");
      String code = codeIn(message);
      if (code != null) error = error.replaceAll(String.join("[ -]?", code.split("")), "•");
    }
    return error;
  }

  private static boolean isFrom(Message message, String from) {
    return from == null || Target.containsInAnyCase(message.sender, from);
  }

  private static String codeIn(Message message) {
    String longest = null;
    for (Matcher number = CODE.matcher(message.text); number.find(); ) {
      if (longest == null || number.group().length() > longest.length()) longest = number.group();
    }
    return longest;
  }
}
