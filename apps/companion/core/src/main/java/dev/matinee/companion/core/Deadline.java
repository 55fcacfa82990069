package dev.matinee.companion.core;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A time limit, on a clock that can't be set. */
public final class Deadline {
  public interface Attempt<T> {
    T make() throws Failure;
  }

  private final long endNanos;

  public Deadline(long ms) {
    endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(ms);
  }

  long leftMs() {
    return Math.max(0, TimeUnit.NANOSECONDS.toMillis(endNanos - System.nanoTime()));
  }

  boolean isOver() {
    return leftMs() == 0;
  }

  /** Tries until it works. The failure is that of a try that began after the time was up. */
  public <T> T until(Attempt<T> attempt) throws Failure, InterruptedException {
    for (; ; ) {
      boolean isLast = isOver();
      try {
        return attempt.make();
      } catch (Failure failure) {
        if (isLast) throw failure;
      }
      Thread.sleep(Math.min(100, leftMs()));
    }
  }

  void untilTrue(Attempt<Boolean> condition, String otherwise)
      throws Failure, InterruptedException {
    until(
        () -> {
          if (!condition.make()) throw new Failure(otherwise);
          return null;
        });
  }

  /** Waits for one of Android's callbacks. */
  public <T> T await(Future<T> answer, String otherwise) throws Failure, InterruptedException {
    try {
      return answer.get(leftMs(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException late) {
      throw new Failure(otherwise);
    } catch (ExecutionException error) {
      throw new Failure(error.getCause().getMessage());
    }
  }
}
