package dev.matinee.companion.core;

import java.io.IOException;
import java.io.InputStream;
import okio.Buffer;

/** Sends the screen and the sound while somebody wants them. */
final class Capture {
  static final int CHUNK = bytesIn(200);

  private final Phone phone;
  private final Server server;
  private final Threads threads;
  private Deadline watched = new Deadline(0);
  private boolean isFrameOwed;
  private Thread listening;

  Capture(Phone phone, Server server, Threads threads) {
    this.phone = phone;
    this.server = server;
    this.threads = threads;
  }

  static int bytesIn(long ms) {
    return (int) (Phone.SAMPLE_RATE * ms / 1000) * 2;
  }

  synchronized void mirrorFor(long ms) {
    if (ms > watched.leftMs()) watched = new Deadline(ms);
    isFrameOwed = true;
    notifyAll();
  }

  /** Gives whether a frame was asked for, changed or not. */
  private synchronized boolean awaitViewer() throws InterruptedException {
    while (watched.isOver() && !isFrameOwed) wait();
    boolean wasOwed = isFrameOwed;
    isFrameOwed = false;
    return wasOwed;
  }

  void mirror() throws InterruptedException {
    for (long sent = -1; ; Thread.sleep(50)) {
      if (awaitViewer()) sent = -1;
      Phone.Frames frames = phone.frames().orElse(null);
      if (frames == null || phone.isPrivate() || frames.version() == sent) continue;
      sent = frames.version();
      byte[] jpeg = frames.jpeg();
      if (jpeg != null) server.offer("/frame", jpeg, "image/jpeg");
    }
  }

  synchronized void listen() throws Failure {
    stopListening();
    InputStream sound = Failure.need(phone.sound(), "audio").capture();
    String path = "/audio?rate=" + Phone.SAMPLE_RATE + "&ch=1";
    listening =
        threads.start(
            "audio",
            () -> {
              try (sound) {
                while (phone.sound().isPresent() && !phone.isPrivate()) {
                  byte[] chunk = new Buffer().readFrom(sound, CHUNK).readByteArray();
                  if (!server.offer(path, chunk, "audio/pcm")) return;
                }
              } catch (IOException ended) {
                // Android has taken the capture away, which the next hello says.
              }
            });
  }

  synchronized void stopListening() {
    if (listening != null) listening.interrupt();
  }
}
