package dev.matinee.companion;

import android.app.Service;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.os.Build;
import android.os.IBinder;
import android.os.PowerManager;
import dev.matinee.companion.core.Companion;
import dev.matinee.companion.core.Pairing;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Keeps the core running, and in sight, for as long as the phone is connected. */
public final class CompanionService extends Service {
  static final String CONNECT = "connect";
  static final String CAPTURE = "capture";
  static final String DISCONNECT = "disconnect";
  static final String UNPAIR = "unpair";

  /** One thread, so that a goodbye can't come after the next hello. */
  private static final ExecutorService COMINGS_AND_GOINGS = Executors.newSingleThreadExecutor();

  private final Runnable watcher = this::update;
  private final PowerManager.OnThermalStatusChangedListener heat = status -> update();
  private CompanionApp app;
  private AndroidPhone phone;
  private Companion companion;
  private PowerManager.WakeLock awake;

  static Intent intent(Context context, String action) {
    return new Intent(context, CompanionService.class).setAction(action);
  }

  static void connect(Context context) {
    context.startForegroundService(intent(context, CONNECT));
  }

  @Override
  public void onCreate() {
    app = CompanionApp.of(this);
    phone = new AndroidPhone(app);
    PowerManager power = getSystemService(PowerManager.class);
    awake = power.newWakeLock(PowerManager.PARTIAL_WAKE_LOCK, "matinee:connected");
    awake.acquire();
    power.addThermalStatusListener(heat);
    app.watchers.add(watcher);
  }

  @Override
  public int onStartCommand(Intent intent, int flags, int id) {
    // Android sends no intent when it starts the service again after a crash.
    String action = intent == null ? CONNECT : intent.getAction();
    Pairing pairing = app.pairing().orElse(null);
    if (action.equals(CONNECT) || action.equals(CAPTURE))
      stayInSight(action.equals(CAPTURE) || app.capture != null);
    if (pairing == null || action.equals(DISCONNECT)) {
      stopSelf();
    } else if (action.equals(UNPAIR)) {
      if (companion == null) companion = new Companion(pairing, phone, app.crashes(), state -> {});
      leave(true);
      app.forgetPairing();
      stopSelf();
    } else {
      if (companion == null) join(pairing);
      if (action.equals(CAPTURE) && app.capture == null)
        app.capture = new ScreenCapture(app, intent.getParcelableExtra(Intent.EXTRA_INTENT));
      app.changed();
    }
    return START_STICKY;
  }

  private void stayInSight(boolean captures) {
    int type = Build.VERSION.SDK_INT >= 34 ? ServiceInfo.FOREGROUND_SERVICE_TYPE_SPECIAL_USE : 0;
    if (captures) type |= ServiceInfo.FOREGROUND_SERVICE_TYPE_MEDIA_PROJECTION;
    startForeground(Notices.CONNECTION, Notices.connection(app), type);
  }

  private void join(Pairing pairing) {
    app.state = Companion.State.CONNECTING;
    companion =
        new Companion(pairing, phone, app.crashes(), state -> app.main.post(() -> enter(state)));
    COMINGS_AND_GOINGS.execute(companion::start);
  }

  private void enter(Companion.State state) {
    if (companion == null) return;
    app.state = state;
    app.changed();
    if (state != Companion.State.REVOKED) return;
    companion = null;
    app.forgetPairing();
    stopSelf();
  }

  private void update() {
    if (companion == null) return;
    if (app.capture != null && !app.has(Feature.MIRROR)) app.capture.close();
    phone.hostBrowser(app.has(Feature.BROWSER));
    companion.refresh();
    Notices.manager(this).notify(Notices.CONNECTION, Notices.connection(app));
  }

  private void leave(boolean unpair) {
    Companion leaving = companion;
    companion = null;
    COMINGS_AND_GOINGS.submit(
        () -> {
          leaving.leave(unpair);
          return null;
        });
  }

  @Override
  public void onDestroy() {
    app.watchers.remove(watcher);
    getSystemService(PowerManager.class).removeThermalStatusListener(heat);
    if (companion != null) leave(false);
    if (app.capture != null) app.capture.close();
    phone.hostBrowser(false);
    awake.release();
    app.state = null;
    app.changed();
  }

  @Override
  public IBinder onBind(Intent intent) {
    return null;
  }
}
