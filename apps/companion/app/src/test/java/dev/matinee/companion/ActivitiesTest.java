package dev.matinee.companion;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.net.Uri;
import android.provider.Settings;
import android.widget.Switch;
import com.google.zxing.BarcodeFormat;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.qrcode.QRCodeWriter;
import dev.matinee.companion.core.Pairing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.Test;
import org.robolectric.Robolectric;
import org.robolectric.shadows.ShadowLooper;

public class ActivitiesTest extends ShellCase {
  private Activity openLink(String link) {
    return Robolectric.buildActivity(PairActivity.class, PairActivity.intent(app, link))
        .setup()
        .get();
  }

  private String link() {
    return "matinee://pair?url=" + Uri.encode(url) + "&code=abc";
  }

  private static Switch turnOn(Activity activity, Feature feature) {
    Switch toggle = activity.findViewById(R.id.column).findViewWithTag(feature);
    toggle.performClick();
    ShadowLooper.idleMainLooper();
    return toggle;
  }

  @Test
  public void aLinkPairsOnlyOnceTheOwnerAgrees() throws Exception {
    Activity activity = openLink(link());
    assertTrue(textOf(activity, R.id.question).startsWith("Pair with " + url + "?"));
    assertEquals(List.of(), heard);
    activity.findViewById(R.id.yes).performClick();
    until(activity::isFinishing);
    hear("/pair .*\"code\":\"abc\"");
    assertEquals(new Pairing(url, "d1", "t1", "default"), app.pairing().get());
    assertEquals(CompanionService.CONNECT, shadowOf(app).getNextStartedService().getAction());
    assertTrue(textOf(openLink(link()), R.id.question).endsWith("Unpair it first."));
  }

  @Test
  public void aBadLinkOrCodeSaysWhy() throws Exception {
    Activity wrong = openLink("matinee://pair?url=file:///data&code=abc");
    assertTrue(textOf(wrong, R.id.question).contains("isn't a pairing link"));
    assertFalse(wrong.findViewById(R.id.yes).isEnabled());
    refuses = true;
    Activity late = openLink(link());
    late.findViewById(R.id.yes).performClick();
    until(() -> textOf(late, R.id.question).equals("No longer valid"));
    assertFalse(app.pairing().isPresent());
  }

  @Test
  public void theScannerAsksForTheCameraAndReadsAQr() throws Exception {
    ScanActivity activity = Robolectric.buildActivity(ScanActivity.class).setup().get();
    assertEquals(
        Manifest.permission.CAMERA,
        shadowOf(activity).getLastRequestedPermission().requestedPermissions[0]);
    byte[] frame = new byte[300 * 300];
    activity.look(frame, 300, 300);
    assertFalse(activity.isFinishing());
    BitMatrix qr =
        new QRCodeWriter().encode("matinee://pair?url=x&code=abc", BarcodeFormat.QR_CODE, 300, 300);
    for (int at = 0; at < frame.length; at++)
      frame[at] = (byte) (qr.get(at % 300, at / 300) ? 20 : 230);
    activity.look(frame, 300, 300);
    assertEquals(
        "matinee://pair?url=x&code=abc",
        shadowOf(activity).getNextStartedActivity().getDataString());
  }

  @Test
  public void eachPermissionIsAskedForWhenItsFeatureIsTurnedOn() {
    shadowOf(app).grantPermissions(Manifest.permission.POST_NOTIFICATIONS);
    pair();
    MainActivity activity = Robolectric.buildActivity(MainActivity.class).setup().get();
    assertEquals("Paired with " + url + ", and disconnected", textOf(activity, R.id.status));
    assertNull(shadowOf(activity).getNextStartedActivity());
    assertNull(shadowOf(activity).getLastRequestedPermission());
    Map.of(
            Feature.CONTROL,
            Settings.ACTION_ACCESSIBILITY_SETTINGS,
            Feature.MESSAGES,
            Settings.ACTION_NOTIFICATION_LISTENER_SETTINGS,
            Feature.INSTALL,
            Settings.ACTION_MANAGE_UNKNOWN_APP_SOURCES)
        .forEach(
            (feature, settings) -> {
              assertFalse(
                  "It is off until Android allows it", turnOn(activity, feature).isChecked());
              assertEquals(settings, shadowOf(activity).getNextStartedActivity().getAction());
            });
    Robolectric.setupService(MessageService.class).onListenerConnected();
    assertTrue(app.has(Feature.MESSAGES));

    turnOn(activity, Feature.MIRROR);
    shadowOf(activity)
        .receiveResult(
            shadowOf(activity).getNextStartedActivityForResult().intent,
            Activity.RESULT_OK,
            new Intent());
    assertEquals(CompanionService.CAPTURE, shadowOf(app).getNextStartedService().getAction());
    turnOn(activity, Feature.AUDIO);
    assertEquals(
        Manifest.permission.RECORD_AUDIO,
        shadowOf(activity).getLastRequestedPermission().requestedPermissions[0]);
  }

  @Test
  public void consentIsForOneRunAndSilenceRefuses() throws Exception {
    AndroidPhone phone = new AndroidPhone(app);
    for (int button : new int[] {R.id.yes, R.id.no}) {
      Future<Boolean> answer =
          inBackground(() -> phone.askConsent("Sign in", Set.of("messages"), 60_000));
      until(() -> shadowOf(Notices.manager(app)).getNotification(Notices.CONSENT) != null);
      Activity activity = Robolectric.buildActivity(ConsentActivity.class).setup().get();
      assertTrue(textOf(activity, R.id.question).matches("(?s).*Sign in.*read the messages.*"));
      activity.findViewById(button).performClick();
      assertEquals(button == R.id.yes, answer.get());
      until(activity::isFinishing);
    }
    assertFalse(phone.askConsent("Sign in", Set.of("app-state"), 1));
  }
}
