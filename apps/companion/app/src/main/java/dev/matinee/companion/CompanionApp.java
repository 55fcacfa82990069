package dev.matinee.companion;

import android.Manifest;
import android.app.Application;
import android.content.Context;
import android.content.SharedPreferences;
import android.content.pm.PackageManager;
import android.hardware.display.DisplayManager;
import android.os.Handler;
import android.os.Looper;
import android.provider.Settings;
import android.util.DisplayMetrics;
import android.view.Display;
import dev.matinee.companion.core.Companion;
import dev.matinee.companion.core.Crashes;
import dev.matinee.companion.core.Inbox;
import dev.matinee.companion.core.Pairing;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the activities and services share. */
public final class CompanionApp extends Application {
  final Handler main = new Handler(Looper.getMainLooper());
  final Inbox inbox = new Inbox();
  final List<Runnable> watchers = new CopyOnWriteArrayList<>();

  /** Null while the service isn't running. */
  volatile Companion.State state;

  volatile ControlService control;
  volatile ScreenCapture capture;
  volatile ConsentActivity.Question question;
  volatile boolean readsMessages;
  volatile boolean isInFront;

  static CompanionApp of(Context context) {
    return (CompanionApp) context.getApplicationContext();
  }

  @Override
  public void onCreate() {
    super.onCreate();
    Crashes crashes = crashes();
    String version = version();
    Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> {
          crashes.record(version, thread, error);
          if (usual != null) usual.uncaughtException(thread, error);
        });
    Notices.createChannels(this);
    // In case the last process died in the middle of a run.
    new ScreenRotation(this).restore();
  }

  Crashes crashes() {
    return new Crashes(new File(getNoBackupFilesDir(), "crashes"));
  }

  String version() {
    try {
      return getPackageManager().getPackageInfo(getPackageName(), 0).versionName;
    } catch (PackageManager.NameNotFoundException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  void changed() {
    main.post(() -> watchers.forEach(Runnable::run));
  }

  Optional<Pairing> pairing() {
    SharedPreferences kept = kept();
    if (!kept.contains("token")) return Optional.empty();
    return Optional.of(
        new Pairing(
            kept.getString("url", ""),
            kept.getString("deviceId", ""),
            kept.getString("token", ""),
            kept.getString("namespace", "")));
  }

  void keep(Pairing pairing) {
    kept()
        .edit()
        .putString("url", pairing.url())
        .putString("deviceId", pairing.deviceId())
        .putString("token", pairing.token())
        .putString("namespace", pairing.namespace())
        .apply();
    changed();
  }

  /** The features go too: they were given to that server, not to the next. */
  void forgetPairing() {
    kept().edit().clear().apply();
    changed();
  }

  void want(Feature feature, boolean isWanted) {
    kept().edit().putBoolean(feature.name(), isWanted).apply();
    changed();
  }

  /** Whether the owner wants it, and Android allows it now. */
  boolean has(Feature feature) {
    return kept().getBoolean(feature.name(), false) && isAllowed(feature);
  }

  boolean isAllowed(Feature feature) {
    return switch (feature) {
      case CONTROL -> control != null;
      case MIRROR -> capture != null;
      case AUDIO -> capture != null && holds(Manifest.permission.RECORD_AUDIO);
      case MESSAGES -> readsMessages;
      case ROTATE -> Settings.System.canWrite(this);
      case INSTALL -> getPackageManager().canRequestPackageInstalls();
      case PRIVATE, BROWSER -> true;
    };
  }

  boolean holds(String permission) {
    return checkSelfPermission(permission) == PackageManager.PERMISSION_GRANTED;
  }

  String status() {
    int words =
        state == null
            ? R.string.disconnected
            : state == Companion.State.CONNECTED ? R.string.connected : R.string.connecting;
    return pairing()
        .map(pairing -> getString(words, pairing.url()))
        .orElse(getString(R.string.unpaired));
  }

  Display display() {
    return getSystemService(DisplayManager.class).getDisplay(Display.DEFAULT_DISPLAY);
  }

  /** Of the whole screen, as it is turned now. */
  DisplayMetrics metrics() {
    DisplayMetrics metrics = new DisplayMetrics();
    display().getRealMetrics(metrics);
    return metrics;
  }

  /** Android drops, without a word, an activity that any other app starts from the background. */
  boolean canStartActivities() {
    return control != null || isInFront;
  }

  private SharedPreferences kept() {
    return getSharedPreferences("pairing", MODE_PRIVATE);
  }
}
