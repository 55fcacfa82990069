package dev.matinee.companion.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Threads that are stopped together. */
final class Threads {
  interface Work {
    void run() throws InterruptedException;
  }

  private final Set<Thread> running = new HashSet<>();
  private boolean isStopped;

  synchronized Thread start(String name, Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (InterruptedException stopped) {
                // This is how each of them is ended.
              } finally {
                forget(Thread.currentThread());
              }
            },
            "matinee-" + name);
    if (isStopped) return thread;
    running.add(thread);
    thread.start();
    return thread;
  }

  private synchronized void forget(Thread thread) {
    running.remove(thread);
  }

  synchronized List<Thread> stop() {
    isStopped = true;
    running.forEach(Thread::interrupt);
    return new ArrayList<>(running);
  }
}
