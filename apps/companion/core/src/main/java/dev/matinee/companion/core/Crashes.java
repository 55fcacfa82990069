package dev.matinee.companion.core;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.UUID;
import okhttp3.MediaType;
import okhttp3.RequestBody;

/** Uncaught exceptions, kept in files until the server has them. */
public final class Crashes {
  private static final int MOST_KEPT = 20;

  private final File folder;

  public Crashes(File folder) {
    this.folder = folder;
  }

  public void record(String appVersion, Thread thread, Throwable error) {
    if (kept().length >= MOST_KEPT) return;
    String id = UUID.randomUUID().toString();
    StringWriter stack = new StringWriter();
    error.printStackTrace(new PrintWriter(stack));
    Object crash =
        Json.object(
            "id",
            id,
            "at",
            System.currentTimeMillis(),
            "appVersion",
            appVersion,
            "thread",
            Json.cut(thread.getName(), 100),
            "message",
            Json.cut(error.toString(), 2000),
            "stack",
            Json.cut(stack.toString(), 100_000));
    try {
      folder.mkdirs();
      Files.write(
          new File(folder, id).toPath(), Json.GSON.toJson(crash).getBytes(StandardCharsets.UTF_8));
    } catch (IOException unwritable) {
      // The process is ending, and Android's own log has the crash.
    }
  }

  void send(Server server) throws InterruptedException {
    for (File file : kept()) {
      try {
        RequestBody body =
            RequestBody.create(
                Files.readAllBytes(file.toPath()), MediaType.get("application/json"));
        server.insist(server.post("/crashes", body), reply -> null);
      } catch (IOException | Refusal damaged) {
        // It would fare no better the next time.
      }
      file.delete();
    }
  }

  private File[] kept() {
    File[] files = folder.listFiles();
    return files == null ? new File[0] : files;
  }
}
