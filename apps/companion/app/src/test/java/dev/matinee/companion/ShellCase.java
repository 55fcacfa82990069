package dev.matinee.companion;

import android.app.Activity;
import android.widget.TextView;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Pairing;
import dev.matinee.companion.core.Deadline;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okhttp3.mockwebserver.SocketPolicy;
import org.junit.After;
import org.junit.Before;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowLooper;

/** The app, and a server that takes whatever it is told and never has a job. */
@RunWith(RobolectricTestRunner.class)
public abstract class ShellCase {
  final MockWebServer server = new MockWebServer();
  final List<String> heard = new CopyOnWriteArrayList<>();
  volatile boolean refuses;
  CompanionApp app;
  String url;

  @Before
  public void startServer() throws IOException {
    app = (CompanionApp) RuntimeEnvironment.getApplication();
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            String path = request.getPath();
            if (path.contains("/next"))
              return new MockResponse().setSocketPolicy(SocketPolicy.NO_RESPONSE);
            heard.add(path.substring(path.lastIndexOf('/')) + " " + request.getBody().readUtf8());
            MockResponse reply = new MockResponse().setHeader("Content-Type", "application/json");
            if (refuses && !path.endsWith("/ping"))
              return reply
                  .setResponseCode(401)
                  .setBody("{error: 'No longer valid', code: unauthenticated}");
            return reply.setBody(
                "{service: 'matinee-companion', protocol: 1, deviceId: d1, token: t1, namespace: default, statusSeconds: 20, maxUsers: 50}");
          }
        });
    server.start(InetAddress.getByName("127.0.0.1"), 0);
    url = "http://127.0.0.1:" + server.getPort();
  }

  @After
  public void stopServer() throws IOException {
    server.shutdown();
  }

  void pair() {
    app.keep(new Pairing(url, "d1", "t1", "default"));
  }

  /** Runs the main thread's work while the app's other threads do theirs. */
  void until(BooleanSupplier condition) throws Failure, InterruptedException {
    new Deadline(60_000)
        .until(
            () -> {
              ShadowLooper.idleMainLooper();
              if (!condition.getAsBoolean())
                throw new Failure("It never happened. The server heard " + heard);
              return null;
            });
  }

  /** Waits for a request whose last segment and body match, and forgets those before it. */
  void hear(String pattern) throws Failure, InterruptedException {
    until(
        () -> {
          while (!heard.isEmpty()) {
            if (Pattern.compile(pattern).matcher(heard.remove(0)).find()) return true;
          }
          return false;
        });
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  static String textOf(Activity activity, int id) {
    return activity.<TextView>findViewById(id).getText().toString();
  }
}
