package dev.matinee.companion;

import android.content.ActivityNotFoundException;
import android.content.Intent;
import android.media.MediaPlayer;
import android.net.Uri;
import android.os.BatteryManager;
import android.os.Build;
import android.os.PowerManager;
import android.webkit.WebView;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Inbox;
import dev.matinee.companion.core.Deadline;
import dev.matinee.companion.core.Phone;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

final class AndroidPhone implements Phone {
  private static final String[] HEAT = {"none", "light", "moderate", "severe", "critical"};

  private final CompanionApp app;
  private volatile Browser browser;

  AndroidPhone(CompanionApp app) {
    this.app = app;
  }

  /** On the main thread. */
  void hostBrowser(boolean isWanted) {
    if (browser != null && (!isWanted || browser.isGone())) {
      browser.close();
      browser = null;
    }
    if (isWanted && browser == null && WebView.getCurrentWebViewPackage() != null)
      browser = new Browser(app);
  }

  @Override
  public About about() {
    return new About(Build.MODEL, Build.VERSION.RELEASE, app.version());
  }

  @Override
  public Health health() {
    BatteryManager battery = app.getSystemService(BatteryManager.class);
    int percent = battery.getIntProperty(BatteryManager.BATTERY_PROPERTY_CAPACITY);
    int heat = app.getSystemService(PowerManager.class).getCurrentThermalStatus();
    return new Health(
        Math.max(0, Math.min(100, percent)),
        battery.isCharging(),
        HEAT[Math.min(heat, HEAT.length - 1)]);
  }

  @Override
  public boolean isPrivate() {
    return app.has(Feature.PRIVATE);
  }

  @Override
  public boolean askConsent(String runName, Set<String> to, long timeoutMs)
      throws InterruptedException {
    return ConsentActivity.ask(app, runName, to, timeoutMs);
  }

  @Override
  public File scratch() {
    return app.getCacheDir();
  }

  @Override
  @SuppressWarnings("deprecation") // What replaces it needs a window of one's own in front.
  public Closeable stayAwake() {
    PowerManager.WakeLock lock =
        app.getSystemService(PowerManager.class)
            .newWakeLock(
                PowerManager.SCREEN_DIM_WAKE_LOCK | PowerManager.ACQUIRE_CAUSES_WAKEUP,
                "matinee:run");
    lock.acquire();
    return lock::release;
  }

  @Override
  public void open(String url, String name) throws Failure {
    if (!app.canStartActivities()) {
      throw new Failure(
          "Android lets the companion open an app only while it is in front, or may read the screen");
    }
    Intent intent =
        url == null
            ? app.getPackageManager().getLaunchIntentForPackage(name)
            : new Intent(Intent.ACTION_VIEW, Uri.parse(url)).setPackage(name);
    if (intent == null) throw new Failure(name + " isn't installed");
    try {
      app.startActivity(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
    } catch (ActivityNotFoundException none) {
      throw new Failure("No app opens " + url);
    }
  }

  @Override
  public void play(File clip, long timeoutMs) throws Failure, InterruptedException {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    MediaPlayer player = new MediaPlayer();
    try {
      player.setOnCompletionListener(any -> ended.complete(null));
      player.setOnErrorListener(
          (any, what, extra) ->
              ended.completeExceptionally(new Failure("The clip can't be played: error " + extra)));
      player.setDataSource(clip.getPath());
      player.prepare();
      player.start();
      new Deadline(timeoutMs).await(ended, "The clip is longer than the step's time");
    } catch (IOException error) {
      throw new Failure("The clip can't be played: " + error.getMessage());
    } finally {
      player.release();
    }
  }

  @Override
  public Optional<Controls> controls() {
    return with(Feature.CONTROL, app.control);
  }

  @Override
  public Optional<Frames> frames() {
    return with(Feature.MIRROR, app.capture);
  }

  @Override
  public Optional<Sound> sound() {
    return with(Feature.AUDIO, app.capture);
  }

  @Override
  public Optional<Inbox> inbox() {
    return with(Feature.MESSAGES, app.inbox);
  }

  @Override
  public Optional<Rotation> rotation() {
    return with(Feature.ROTATE, new ScreenRotation(app));
  }

  @Override
  public Optional<Installer> installer() {
    return with(Feature.INSTALL, new ApkInstaller(app));
  }

  @Override
  public Optional<DevTools> devTools() {
    return with(Feature.BROWSER, browser);
  }

  private <T> Optional<T> with(Feature feature, T part) {
    return app.has(feature) ? Optional.ofNullable(part) : Optional.empty();
  }
}
