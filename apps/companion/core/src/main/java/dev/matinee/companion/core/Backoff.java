package dev.matinee.companion.core;

final class Backoff {
  private long ms = 250;

  void pause() throws InterruptedException {
    Thread.sleep(ms);
    ms = Math.min(ms * 2, 15_000);
  }
}
