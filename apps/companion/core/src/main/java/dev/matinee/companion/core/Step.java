package dev.matinee.companion.core;

import java.util.Set;

/** A step of any type, as the server sends it. */
final class Step {
  String type;
  String name;
  boolean disabled;
  boolean allowFail;
  String onlyIf;
  long timeoutMs;

  Target target;
  String value;
  boolean exact;
  long ms;
  String direction;
  String app;
  String url;
  String to;
  String from;
  String clipId;

  static final class Result {
    String status = "skipped";
    long durationMs;
    String error;
    Boolean unsupported;
    String clipId;
    Integer digits;
  }

  boolean readsMessages() {
    return Set.of("sms", "otp", "assertSMS").contains(type);
  }

  boolean touchesApps() {
    return !Set.of("wait", "rotate", "playAudio", "sms", "assertSMS").contains(type);
  }
}
