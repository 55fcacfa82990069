package dev.matinee.companion.core;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.HashingSink;
import okio.Okio;

/** Requests under this phone's own path. Interrupting the thread abandons one. */
final class Server {
  static final String ROOT = "/api/v1/companion";

  interface Reader<T> {
    T read(Response reply) throws IOException;
  }

  interface Watcher {
    void reached(boolean isReached);

    void revoked();

    void helloNeeded() throws Refusal, InterruptedException;
  }

  private final OkHttpClient client = newClient();
  private final Pairing pairing;
  private final Watcher watcher;
  private volatile CountDownLatch nextComeback = new CountDownLatch(1);

  Server(Pairing pairing, Watcher watcher) {
    this.pairing = pairing;
    this.watcher = watcher;
    client.dispatcher().setMaxRequestsPerHost(32);
  }

  static OkHttpClient newClient() {
    return new OkHttpClient.Builder()
        .followRedirects(false)
        .readTimeout(Duration.ofSeconds(40))
        .pingInterval(Duration.ofSeconds(20))
        .build();
  }

  Request get(String path) {
    return new Request.Builder()
        .url(pairing.url() + ROOT + "/live/" + pairing.deviceId() + path)
        .header("Authorization", "Bearer " + pairing.token())
        .build();
  }

  Request post(String path, RequestBody body) {
    return get(path).newBuilder().post(body).build();
  }

  WebSocket openSocket(String path, WebSocketListener listener) {
    return client.newWebSocket(get(path), listener);
  }

  void send(String path, Object json) throws Refusal, InterruptedException {
    insist(post(path, Json.body(json)), reply -> null);
  }

  /** Repeats the request until the server has taken or refused it. */
  <T> T insist(Request request, Reader<T> reader) throws Refusal, InterruptedException {
    Backoff backoff = new Backoff();
    for (boolean isFirst = true; ; isFirst = false) {
      CountDownLatch comeback = nextComeback;
      try {
        T value = once(request, reader);
        if (!isFirst) announceComeback();
        watcher.reached(true);
        return value;
      } catch (IOException away) {
        watcher.reached(false);
      } catch (Refusal refusal) {
        if (!"hello_needed".equals(refusal.code)) throw refusal;
        watcher.helloNeeded();
      }
      comeback.await(backoff.nextMs(), TimeUnit.MILLISECONDS);
    }
  }

  /** One request that gets through ends the pauses of all the others. */
  private synchronized void announceComeback() {
    CountDownLatch awaited = nextComeback;
    nextComeback = new CountDownLatch(1);
    awaited.countDown();
  }

  /** Gives a stream's next part one try. False means that the server wants no more. */
  boolean offer(String path, byte[] bytes, String type) throws InterruptedException {
    try {
      once(post(path, RequestBody.create(bytes, MediaType.get(type))), reply -> null);
    } catch (IOException dropped) {
      return true;
    } catch (Refusal refusal) {
      return refusal.status != 409;
    }
    return true;
  }

  /** Gives the file's SHA-256. */
  String download(String path, File file) throws Refusal, InterruptedException {
    return insist(
        get(path),
        reply -> {
          try (HashingSink sink = HashingSink.sha256(Okio.sink(file))) {
            reply.body().source().readAll(sink);
            return sink.hash().hex();
          }
        });
  }

  <T> T once(Request request, Reader<T> reader) throws IOException, Refusal, InterruptedException {
    if (Thread.interrupted()) throw new InterruptedException();
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Call call = client.newCall(request);
    call.enqueue(
        new Callback() {
          @Override
          public void onFailure(Call failed, IOException error) {
            outcome.completeExceptionally(error);
          }

          @Override
          public void onResponse(Call answered, Response reply) {
            try (reply) {
              if (reply.isSuccessful()) outcome.complete(reader.read(reply));
              else outcome.completeExceptionally(Refusal.of(reply));
            } catch (IOException | RuntimeException error) {
              outcome.completeExceptionally(error);
            }
          }
        });
    try {
      return outcome.get();
    } catch (InterruptedException stopped) {
      call.cancel();
      throw stopped;
    } catch (ExecutionException error) {
      // An answer with no code is a proxy's or a captive portal's, and says nothing of the pairing.
      if (error.getCause() instanceof Refusal refusal
          && refusal.status < 500
          && refusal.status != 429
          && (refusal.code != null || refusal.status == 413)) {
        if (refusal.status == 401) watcher.revoked();
        throw refusal;
      }
      throw new IOException(error.getCause());
    }
  }

  /** One short try, for a phone that is leaving whatever the answer. */
  void sendLast(String path, Object json) {
    Call call = client.newCall(post(path, Json.body(json)));
    call.timeout().timeout(10, TimeUnit.SECONDS);
    try {
      call.execute().close();
    } catch (IOException away) {
      // The server ages the phone out.
    }
  }
}
