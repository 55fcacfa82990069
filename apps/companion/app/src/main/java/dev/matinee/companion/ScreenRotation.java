package dev.matinee.companion;

import android.content.Context;
import android.content.SharedPreferences;
import android.provider.Settings;
import android.util.DisplayMetrics;
import android.view.Surface;
import dev.matinee.companion.core.Phone;
import java.util.List;

/** The owner's setting is kept in a file, so that it comes back after a crash too. */
final class ScreenRotation implements Phone.Rotation {
  private static final List<String> SETTINGS =
      List.of(Settings.System.USER_ROTATION, Settings.System.ACCELEROMETER_ROTATION);

  private final CompanionApp app;
  private final SharedPreferences owners;

  ScreenRotation(CompanionApp app) {
    this.app = app;
    owners = app.getSharedPreferences("rotation", Context.MODE_PRIVATE);
  }

  @Override
  public void turn(boolean toLandscape) {
    for (String name : SETTINGS) {
      if (!owners.contains(name))
        owners
            .edit()
            .putInt(name, Settings.System.getInt(app.getContentResolver(), name, 0))
            .commit();
    }
    boolean isSideways = app.display().getRotation() % 2 == 1;
    boolean isWideByNature = isLandscape() != isSideways;
    put(Settings.System.ACCELEROMETER_ROTATION, 0);
    put(
        Settings.System.USER_ROTATION,
        toLandscape == isWideByNature ? Surface.ROTATION_0 : Surface.ROTATION_90);
  }

  @Override
  public boolean isLandscape() {
    DisplayMetrics screen = app.metrics();
    return screen.widthPixels > screen.heightPixels;
  }

  @Override
  public void restore() {
    for (String name : SETTINGS) {
      if (!owners.contains(name) || !Settings.System.canWrite(app)) continue;
      put(name, owners.getInt(name, 0));
      owners.edit().remove(name).apply();
    }
  }

  private void put(String name, int value) {
    Settings.System.putInt(app.getContentResolver(), name, value);
  }
}
