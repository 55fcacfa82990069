package dev.matinee.companion.core;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.Set;

/**
 * All that the core asks of Android. An optional part is present only while it can work, and the
 * phone advertises those that are. Any thread may call, and a call may block.
 */
public interface Phone {
  int SAMPLE_RATE = 48_000;

  record About(String model, String androidVersion, String appVersion) {}

  record Health(int battery, boolean charging, String thermal) {}

  About about();

  Health health();

  boolean isPrivate();

  /** Asks the owner. False also stands for no answer in time. */
  boolean askConsent(String runName, Set<String> to, long timeoutMs) throws InterruptedException;

  /** A folder for files that last no longer than a job. */
  File scratch();

  /** Keeps the screen on until it is closed. */
  Closeable stayAwake();

  /** Opens an address, an app, or an address in an app. */
  void open(String url, String app) throws Failure;

  /** Returns when the clip has ended. */
  void play(File clip, long timeoutMs) throws Failure, InterruptedException;

  Optional<Controls> controls();

  Optional<Frames> frames();

  Optional<Sound> sound();

  Optional<Inbox> inbox();

  Optional<Rotation> rotation();

  Optional<Installer> installer();

  Optional<DevTools> devTools();

  interface Controls {
    Screen read() throws Failure;

    Size size();

    /** Moves a finger, in pixels, and returns when it has lifted. */
    void stroke(int x, int y, int toX, int toY, long ms) throws Failure, InterruptedException;

    /** {@code back}, {@code home}, {@code recents} or {@code enter}. */
    void press(String key) throws Failure;

    void setText(Element field, String text) throws Failure;

    /** What the field holds now. A password's characters may be masked. */
    String textOf(Element field) throws Failure;
  }

  record Size(int width, int height) {}

  interface Frames {
    /** A number that changes when the screen does. */
    long version();

    /** The screen as a JPEG, or null before the first frame. */
    byte[] jpeg();
  }

  interface Sound {
    /** What the phone plays, as it plays: 16-bit little-endian mono at {@link #SAMPLE_RATE}. */
    InputStream capture() throws Failure;
  }

  interface Rotation {
    void turn(boolean toLandscape) throws Failure;

    boolean isLandscape();

    /** Puts the owner's setting back. */
    void restore();
  }

  interface Installer {
    void install(File apk) throws Failure, IOException, InterruptedException;
  }

  interface DevTools {
    String version();

    Connection connect() throws IOException;
  }

  /** Closing {@code socket} must end a read that is waiting. */
  record Connection(InputStream input, OutputStream output, Closeable socket) {}
}
