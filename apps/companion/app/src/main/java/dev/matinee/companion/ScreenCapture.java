package dev.matinee.companion;

import android.app.Activity;
import android.content.Context;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.PixelFormat;
import android.hardware.display.DisplayManager;
import android.hardware.display.VirtualDisplay;
import android.media.Image;
import android.media.ImageReader;
import android.media.projection.MediaProjection;
import android.media.projection.MediaProjectionConfig;
import android.media.projection.MediaProjectionManager;
import android.os.Build;
import android.util.DisplayMetrics;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Phone;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** One grant of Android's to capture the screen, and with it what the phone plays. */
final class ScreenCapture implements Phone.Frames, Phone.Sound {
  private static final int LONGEST_SIDE = 1280;
  private static final int MOST_BYTES = 900_000;

  private final CompanionApp app;
  private final MediaProjection projection;
  private final VirtualDisplay display;
  private final DisplayManager.DisplayListener turns = new Turns();
  private ImageReader reader;
  private Image latest;
  private volatile long version;

  static Intent request(Context context) {
    MediaProjectionManager manager = context.getSystemService(MediaProjectionManager.class);
    // Taps are fractions of the whole screen, so a single app won't do.
    if (Build.VERSION.SDK_INT < 34) return manager.createScreenCaptureIntent();
    return manager.createScreenCaptureIntent(MediaProjectionConfig.createConfigForDefaultDisplay());
  }

  ScreenCapture(CompanionApp app, Intent grant) {
    this.app = app;
    projection =
        app.getSystemService(MediaProjectionManager.class)
            .getMediaProjection(Activity.RESULT_OK, grant);
    projection.registerCallback(
        new MediaProjection.Callback() {
          @Override
          public void onStop() {
            close();
          }
        },
        app.main);
    reader = newReader(size());
    display =
        projection.createVirtualDisplay(
            "Matinee mirror",
            reader.getWidth(),
            reader.getHeight(),
            app.metrics().densityDpi,
            DisplayManager.VIRTUAL_DISPLAY_FLAG_AUTO_MIRROR,
            reader.getSurface(),
            null,
            null);
    app.getSystemService(DisplayManager.class).registerDisplayListener(turns, app.main);
  }

  private Phone.Size size() {
    DisplayMetrics screen = app.metrics();
    double scale =
        Math.min(1, (double) LONGEST_SIDE / Math.max(screen.widthPixels, screen.heightPixels));
    return new Phone.Size((int) (screen.widthPixels * scale), (int) (screen.heightPixels * scale));
  }

  private ImageReader newReader(Phone.Size size) {
    ImageReader made =
        ImageReader.newInstance(size.width(), size.height(), PixelFormat.RGBA_8888, 3);
    made.setOnImageAvailableListener(this::keepLatest, app.main);
    return made;
  }

  private synchronized void keepLatest(ImageReader from) {
    Image image = from == reader ? from.acquireLatestImage() : null;
    if (image == null) return;
    if (latest != null) latest.close();
    latest = image;
    version++;
  }

  @Override
  public long version() {
    return version;
  }

  @Override
  public byte[] jpeg() {
    Bitmap bitmap = copyLatest();
    if (bitmap == null) return null;
    for (int quality = 70; ; quality /= 2) {
      ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
      bitmap.compress(Bitmap.CompressFormat.JPEG, quality, jpeg);
      if (jpeg.size() <= MOST_BYTES || quality == 0) return jpeg.toByteArray();
    }
  }

  private synchronized Bitmap copyLatest() {
    if (latest == null) return null;
    Image.Plane plane = latest.getPlanes()[0];
    // Each row is padded, and the last one may not be.
    ByteBuffer pixels = ByteBuffer.allocate(plane.getRowStride() * latest.getHeight());
    pixels.put(plane.getBuffer().duplicate());
    Bitmap padded =
        Bitmap.createBitmap(
            plane.getRowStride() / plane.getPixelStride(),
            latest.getHeight(),
            Bitmap.Config.ARGB_8888);
    padded.copyPixelsFromBuffer(ByteBuffer.wrap(pixels.array()));
    return Bitmap.createBitmap(padded, 0, 0, latest.getWidth(), latest.getHeight());
  }

  @Override
  public InputStream capture() throws Failure {
    return new Playback(projection);
  }

  synchronized void close() {
    if (reader == null) return;
    app.getSystemService(DisplayManager.class).unregisterDisplayListener(turns);
    display.release();
    reader.close();
    reader = null;
    latest = null;
    projection.stop();
    app.capture = null;
    app.changed();
  }

  private synchronized void fitScreen() {
    Phone.Size size = size();
    if (reader == null
        || (size.width() == reader.getWidth() && size.height() == reader.getHeight())) return;
    ImageReader old = reader;
    reader = newReader(size);
    latest = null;
    display.resize(size.width(), size.height(), app.metrics().densityDpi);
    display.setSurface(reader.getSurface());
    old.close();
  }

  private final class Turns implements DisplayManager.DisplayListener {
    @Override
    public void onDisplayChanged(int id) {
      fitScreen();
    }

    @Override
    public void onDisplayAdded(int id) {}

    @Override
    public void onDisplayRemoved(int id) {}
  }
}
