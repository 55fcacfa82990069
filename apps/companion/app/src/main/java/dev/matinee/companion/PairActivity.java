package dev.matinee.companion;

import android.app.Activity;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import android.os.Build;
import android.os.Bundle;
import android.provider.Settings;
import android.widget.Button;
import android.widget.TextView;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Pairing;
import dev.matinee.companion.core.PairingLink;
import java.util.Optional;

/** Any app or page can send a link here, so nothing is contacted until the owner agrees. */
public final class PairActivity extends Activity {
  /** Android lets only an app that is in sight start a foreground service. */
  private boolean isShown;

  static Intent intent(Context context, String link) {
    return new Intent(context, PairActivity.class).setData(Uri.parse(link));
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setContentView(R.layout.question);
    this.<Button>findViewById(R.id.yes).setText(R.string.pair);
    this.<Button>findViewById(R.id.no).setText(R.string.cancel);
    findViewById(R.id.no).setOnClickListener(view -> finish());
    Optional<Pairing> present = CompanionApp.of(this).pairing();
    try {
      if (present.isPresent())
        throw new Failure(getString(R.string.already_paired, present.get().url()));
      PairingLink link = PairingLink.parse(String.valueOf(getIntent().getDataString()));
      say(getString(R.string.pair_question, link.url()), true);
      findViewById(R.id.yes)
          .setOnClickListener(
              view -> {
                say(getString(R.string.connecting, link.url()), false);
                new Thread(() -> pair(link), "matinee-pairing").start();
              });
    } catch (Failure failure) {
      say(failure.getMessage(), false);
    }
  }

  private void pair(PairingLink link) {
    try {
      String name = Settings.Global.getString(getContentResolver(), Settings.Global.DEVICE_NAME);
      CompanionApp.of(this).keep(link.redeem(name == null ? Build.MODEL : name));
      runOnUiThread(
          () -> {
            if (!isShown) {
              finish();
              return;
            }
            CompanionService.connect(this);
            startActivity(
                new Intent(this, MainActivity.class)
                    .addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP | Intent.FLAG_ACTIVITY_NEW_TASK));
            finish();
          });
    } catch (Failure failure) {
      runOnUiThread(() -> say(failure.getMessage(), true));
    }
  }

  @Override
  protected void onStart() {
    super.onStart();
    isShown = true;
  }

  @Override
  protected void onStop() {
    isShown = false;
    super.onStop();
  }

  private void say(String words, boolean canPair) {
    this.<TextView>findViewById(R.id.question).setText(words);
    findViewById(R.id.yes).setEnabled(canPair);
  }
}
