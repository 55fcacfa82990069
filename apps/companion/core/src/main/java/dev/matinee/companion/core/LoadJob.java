package dev.matinee.companion.core;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Okio;

/** Users who each repeat one request. */
final class LoadJob {
  static final class Order {
    Template request;
    int users;
    double seconds;
    long timeoutMs;
  }

  static final class Template {
    String method;
    String url;
    Map<String, String> headers = Map.of();
    String body;
  }

  private final Order order;
  private final IntSupplier maxUsers;
  private final Request request;
  private final OkHttpClient client;

  /** How many requests took each tenth of a millisecond. */
  private final TreeMap<Long, Long> times = new TreeMap<>();

  private long requests;
  private long failed;
  private String firstError;
  private volatile int users;

  LoadJob(Order order, IntSupplier maxUsers) {
    this.order = order;
    this.maxUsers = maxUsers;
    request = requestOf(order.request);
    client =
        new OkHttpClient.Builder()
            .followRedirects(false)
            // A silent second try would hide a failure.
            .retryOnConnectionFailure(false)
            .connectionPool(new ConnectionPool(order.users, 1, TimeUnit.MINUTES))
            .connectTimeout(Duration.ZERO)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .callTimeout(Duration.ofMillis(order.timeoutMs))
            .build();
  }

  private static Request requestOf(Template template) {
    String text =
        template.body == null && Set.of("POST", "PUT", "PATCH").contains(template.method)
            ? ""
            : template.body;
    RequestBody body =
        text == null ? null : RequestBody.create(text.getBytes(StandardCharsets.UTF_8));
    Request.Builder request = new Request.Builder().url(template.url).method(template.method, body);
    template.headers.forEach(request::header);
    return request.build();
  }

  Object run() throws InterruptedException {
    Deadline time = new Deadline((long) (order.seconds * 1000));
    Threads threads = new Threads();
    List<Thread> started = new ArrayList<>();
    users = Math.min(order.users, maxUsers.getAsInt());
    int fewest = users;
    try {
      for (int index = 0; index < order.users; index++) {
        int user = index;
        started.add(
            threads.start(
                "user",
                () -> {
                  do {
                    if (user < users) send();
                    else Thread.sleep(100);
                  } while (!time.isOver() && users > 0);
                }));
      }
      while (!time.isOver() && users > 0) {
        Thread.sleep(Math.min(100, time.leftMs()));
        users = Math.min(order.users, maxUsers.getAsInt());
        fewest = Math.min(fewest, users);
      }
      for (Thread user : started) user.join();
    } finally {
      users = 0;
      threads.stop();
      client.dispatcher().cancelAll();
      client.connectionPool().evictAll();
    }
    return Json.object(
        "load",
        figures(fewest),
        "error",
        fewest == 0 ? "The phone became too hot, or its battery too low" : null);
  }

  private void send() {
    long start = System.nanoTime();
    String error = null;
    try (Response reply = client.newCall(request).execute()) {
      reply.body().source().readAll(Okio.blackhole());
      if (reply.code() >= 400) error = "HTTP " + reply.code();
    } catch (InterruptedIOException late) {
      error = "No whole answer within " + order.timeoutMs + " ms";
    } catch (IOException | RuntimeException failure) {
      error = failure.toString();
    }
    count((System.nanoTime() - start) / 100_000, error);
  }

  private synchronized void count(long tenths, String error) {
    times.merge(tenths, 1L, Long::sum);
    requests++;
    if (error != null && failed++ == 0) firstError = Json.cut(error, 2000);
  }

  private synchronized Object figures(int fewest) {
    return Json.object(
        "requests",
        requests,
        "failed",
        failed,
        "p50Ms",
        percentile(50),
        "p95Ms",
        percentile(95),
        "maxMs",
        percentile(100),
        "fewestUsers",
        fewest,
        "firstError",
        firstError);
  }

  private double percentile(int percent) {
    long seen = 0;
    for (Map.Entry<Long, Long> time : times.entrySet()) {
      seen += time.getValue();
      if (seen * 100 >= requests * percent) return time.getKey() / 10.0;
    }
    return 0;
  }
}
