package dev.matinee.companion.core;

final class Backoff {
  private long ms = 250;

  long nextMs() {
    long now = ms;
    ms = Math.min(ms * 2, 15_000);
    return now;
  }
}
