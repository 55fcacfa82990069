package dev.matinee.companion.core;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import okhttp3.Request;
import okhttp3.RequestBody;

/** Takes jobs, does them and reports. Each job has a thread, so that it can be cancelled. */
final class Queues {
  interface Worker {
    Object work(String id, JsonObject job) throws Failure, IOException, InterruptedException;
  }

  private final Server server;
  private final Threads threads;
  private final Map<String, Thread> taken = new HashMap<>();

  Queues(Server server, Threads threads) {
    this.server = server;
    this.threads = threads;
  }

  void serve(String queue, Worker worker) {
    threads.start(
        queue,
        () -> {
          Request poll = server.get("/" + queue + "/next?wait=25");
          for (; ; ) {
            try {
              JsonObject job = server.insist(poll, reply -> Json.read(reply, JsonObject.class));
              if (job == null) Thread.sleep(20);
              else take(job.get("id").getAsString(), job, worker);
            } catch (Refusal refusal) {
              Thread.sleep(15_000);
            }
          }
        });
  }

  synchronized void cancel(String id) {
    if (taken.containsKey(id)) taken.get(id).interrupt();
  }

  private void take(String id, JsonObject job, Worker worker) throws InterruptedException {
    Thread thread;
    synchronized (this) {
      thread = threads.start("job", () -> complete(id, job, worker));
      taken.put(id, thread);
    }
    thread.join();
    synchronized (this) {
      taken.remove(id);
    }
  }

  private void complete(String id, JsonObject job, Worker worker) throws InterruptedException {
    String path = "/jobs/" + id;
    try {
      server.insist(server.post(path + "/ack", RequestBody.create(new byte[0])), reply -> null);
      Object result;
      try {
        result = worker.work(id, job);
      } catch (Failure | IOException | RuntimeException error) {
        result = Json.object("error", Json.cut(Failure.reasonOf(error), 2000));
      }
      try {
        server.send(path + "/result", result);
      } catch (Refusal refusal) {
        if (refusal.status != 400 && refusal.status != 413) throw refusal;
        server.send(
            path + "/result",
            Json.object(
                "error",
                Json.cut("The server refused the phone's result: " + refusal.getMessage(), 2000)));
      }
    } catch (Refusal over) {
      // The server has ended the job. The pause keeps one that it offers again from spinning.
      Thread.sleep(250);
    }
  }
}
