package dev.matinee.companion;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.net.Uri;
import android.os.Build;
import android.os.Bundle;
import android.provider.Settings;
import android.view.View;
import android.view.ViewGroup;
import android.widget.Button;
import android.widget.EditText;
import android.widget.Switch;
import android.widget.TextView;

/** The connection, and a switch for each feature, which asks for its permission. */
public final class MainActivity extends Activity {
  private static final int PROJECTION = 1;
  private static final int AUDIO = 2;
  private static final int NOTIFICATIONS = 3;

  private final Runnable watcher = this::show;
  private CompanionApp app;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    app = CompanionApp.of(this);
    setContentView(R.layout.main);
    onClick(R.id.scan, () -> startActivity(new Intent(this, ScanActivity.class)));
    onClick(
        R.id.pair,
        () ->
            startActivity(
                PairActivity.intent(
                    this, this.<EditText>findViewById(R.id.link).getText().toString())));
    onClick(
        R.id.unpair, () -> startService(CompanionService.intent(this, CompanionService.UNPAIR)));
    onClick(
        R.id.connect,
        () -> {
          if (app.state != null) {
            startService(CompanionService.intent(this, CompanionService.DISCONNECT));
            return;
          }
          CompanionService.connect(this);
          askToNotify();
        });
    for (Feature feature : Feature.values()) {
      Switch toggle = new Switch(this);
      toggle.setTag(feature);
      toggle.setText(feature.label);
      toggle.setMinHeight((int) (56 * getResources().getDisplayMetrics().density));
      toggle.setFilterTouchesWhenObscured(true);
      toggle.setOnCheckedChangeListener(
          (view, isOn) -> {
            if (isOn != app.has(feature)) turn(feature, isOn);
          });
      this.<ViewGroup>findViewById(R.id.column).addView(toggle);
    }
    if (app.pairing().isPresent() && saved == null) askToNotify();
  }

  @Override
  protected void onResume() {
    super.onResume();
    app.isInFront = true;
    app.watchers.add(watcher);
    // The owner may be back from Android's settings.
    app.changed();
  }

  @Override
  protected void onPause() {
    app.isInFront = false;
    app.watchers.remove(watcher);
    super.onPause();
  }

  private void onClick(int id, Runnable action) {
    findViewById(id).setOnClickListener(view -> action.run());
  }

  private void show() {
    boolean isPaired = app.pairing().isPresent();
    this.<TextView>findViewById(R.id.status).setText(app.status());
    this.<Button>findViewById(R.id.connect)
        .setText(app.state == null ? R.string.connect : R.string.disconnect);
    for (int id : new int[] {R.id.scan, R.id.link, R.id.pair})
      findViewById(id).setVisibility(isPaired ? View.GONE : View.VISIBLE);
    for (int id : new int[] {R.id.connect, R.id.unpair})
      findViewById(id).setVisibility(isPaired ? View.VISIBLE : View.GONE);
    for (Feature feature : Feature.values()) {
      Switch toggle = findViewById(R.id.column).findViewWithTag(feature);
      toggle.setVisibility(isPaired ? View.VISIBLE : View.GONE);
      toggle.setChecked(app.has(feature));
      if (feature == Feature.MIRROR) toggle.setEnabled(app.state != null);
      if (feature == Feature.AUDIO) toggle.setEnabled(app.has(Feature.MIRROR));
    }
  }

  private void turn(Feature feature, boolean isOn) {
    app.want(feature, isOn);
    if (!isOn || app.isAllowed(feature)) return;
    Uri self = Uri.fromParts("package", getPackageName(), null);
    switch (feature) {
      case CONTROL -> startActivity(new Intent(Settings.ACTION_ACCESSIBILITY_SETTINGS));
      case MESSAGES -> startActivity(new Intent(Settings.ACTION_NOTIFICATION_LISTENER_SETTINGS));
      case ROTATE -> startActivity(new Intent(Settings.ACTION_MANAGE_WRITE_SETTINGS, self));
      case INSTALL -> startActivity(new Intent(Settings.ACTION_MANAGE_UNKNOWN_APP_SOURCES, self));
      case MIRROR -> startActivityForResult(ScreenCapture.request(this), PROJECTION);
      case AUDIO -> requestPermissions(new String[] {Manifest.permission.RECORD_AUDIO}, AUDIO);
      case PRIVATE, BROWSER -> {}
    }
  }

  private void askToNotify() {
    if (Build.VERSION.SDK_INT >= 33 && !app.holds(Manifest.permission.POST_NOTIFICATIONS)) {
      requestPermissions(new String[] {Manifest.permission.POST_NOTIFICATIONS}, NOTIFICATIONS);
    }
  }

  @Override
  protected void onActivityResult(int request, int result, Intent grant) {
    if (request == PROJECTION && result == RESULT_OK) {
      startService(
          CompanionService.intent(this, CompanionService.CAPTURE)
              .putExtra(Intent.EXTRA_INTENT, grant));
    }
  }
}
