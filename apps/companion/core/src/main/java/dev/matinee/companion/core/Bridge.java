package dev.matinee.companion.core;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.Buffer;
import okio.ByteString;

/** One WebSocket, which carries the server's byte streams to the DevTools socket. */
final class Bridge extends WebSocketListener {
  private static final int OPEN = 1;
  private static final int DATA = 2;
  private static final int CLOSE = 3;

  private final Phone.DevTools devTools;
  private final Map<Integer, Channel> channels = new ConcurrentHashMap<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean hasOpened;

  private Bridge(Phone.DevTools devTools) {
    this.devTools = devTools;
  }

  static void hold(Server server, Phone.DevTools devTools) throws InterruptedException {
    for (Backoff backoff = new Backoff(); ; Thread.sleep(backoff.nextMs())) {
      Bridge bridge = new Bridge(devTools);
      WebSocket socket = server.openSocket("/bridge", bridge);
      try {
        bridge.ended.await();
      } finally {
        socket.cancel();
      }
      if (bridge.hasOpened) backoff = new Backoff();
    }
  }

  @Override
  public void onOpen(WebSocket socket, Response reply) {
    hasOpened = true;
  }

  @Override
  public void onMessage(WebSocket socket, ByteString message) {
    int kind = message.getByte(0);
    int number = message.asByteBuffer().getInt(1);
    if (kind == OPEN) channels.computeIfAbsent(number, key -> new Channel(socket, number));
    Channel channel = channels.get(number);
    if (channel == null) return;
    if (kind == DATA) channel.write(message.substring(5));
    if (kind == CLOSE) channel.close();
  }

  @Override
  public void onClosing(WebSocket socket, int code, String reason) {
    end();
  }

  @Override
  public void onFailure(WebSocket socket, Throwable error, Response reply) {
    end();
  }

  private void end() {
    channels.values().forEach(Channel::close);
    ended.countDown();
  }

  /** Writes from a thread of its own, so that a stalled stream holds up no other. */
  private final class Channel {
    private final WebSocket socket;
    private final int number;
    private final BlockingQueue<Optional<ByteString>> waiting = new LinkedBlockingQueue<>();

    Channel(WebSocket socket, int number) {
      this.socket = socket;
      this.number = number;
      new Thread(this::copyIn, "matinee-bridge-in").start();
    }

    void write(ByteString bytes) {
      waiting.add(Optional.of(bytes));
    }

    void close() {
      waiting.add(Optional.empty());
    }

    private void copyIn() {
      try {
        Phone.Connection connection = devTools.connect();
        try (Closeable open = connection.socket()) {
          new Thread(() -> copyOut(connection.input()), "matinee-bridge-out").start();
          for (Optional<ByteString> next = waiting.take();
              next.isPresent();
              next = waiting.take()) {
            next.get().write(connection.output());
          }
        }
      } catch (IOException | InterruptedException error) {
        send(CLOSE, ByteString.encodeUtf8(error.toString()));
      } finally {
        channels.remove(number);
      }
    }

    private void copyOut(InputStream input) {
      byte[] bytes = new byte[65_536];
      try {
        for (int count; (count = input.read(bytes)) >= 0; ) {
          send(DATA, ByteString.of(bytes, 0, count));
          // OkHttp closes a socket whose queue reaches 16 MB.
          while (socket.queueSize() > 1 << 20 && ended.getCount() > 0) Thread.sleep(5);
        }
      } catch (IOException | InterruptedException broken) {
        // It ends as one that was closed does.
      }
      send(CLOSE, ByteString.EMPTY);
      close();
    }

    private void send(int kind, ByteString payload) {
      socket.send(new Buffer().writeByte(kind).writeInt(number).write(payload).readByteString());
    }
  }
}
