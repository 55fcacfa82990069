package dev.matinee.companion;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.accessibilityservice.AccessibilityService;
import android.app.Notification;
import android.content.Intent;
import android.content.pm.PackageInstaller;
import android.graphics.Rect;
import android.os.Process;
import android.provider.Settings;
import android.service.notification.StatusBarNotification;
import android.view.Surface;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import dev.matinee.companion.core.Element;
import dev.matinee.companion.core.Failure;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.Test;
import org.robolectric.Robolectric;

public class AndroidPartsTest extends ShellCase {
  private ControlService control;

  private static AccessibilityNodeInfo node(String text, boolean isVisible) {
    AccessibilityNodeInfo node = AccessibilityNodeInfo.obtain();
    node.setText(text);
    node.setVisibleToUser(isVisible);
    node.setBoundsInScreen(new Rect(10, 20, 110, 70));
    return node;
  }

  private void show(AccessibilityNodeInfo root) {
    control = Robolectric.setupService(ControlService.class);
    control.onServiceConnected();
    app.want(Feature.CONTROL, true);
    AccessibilityWindowInfo window = AccessibilityWindowInfo.obtain();
    shadowOf(window).setType(AccessibilityWindowInfo.TYPE_APPLICATION);
    shadowOf(window).setRoot(root);
    shadowOf(window).setActive(true);
    shadowOf(control).setWindows(List.of(window));
  }

  @Test
  public void readsWhatIsVisibleButNoPasswordOrHint() throws Exception {
    AccessibilityNodeInfo root = node(null, true);
    AccessibilityNodeInfo password = node("secret", true);
    AccessibilityNodeInfo empty = node("Your name", true);
    password.setPassword(true);
    empty.setShowingHintText(true);
    for (AccessibilityNodeInfo child :
        List.of(node("Hello", true), node("Hidden", false), password, empty))
      shadowOf(root).addChild(child);
    show(root);
    List<Element> read = control.read().windows().get(0).children;
    assertEquals(
        Arrays.asList("Hello", null, null),
        read.stream().map(view -> view.text).collect(Collectors.toList()));
    assertEquals(100, read.get(0).width);
    control.setText(read.get(2), "Ada");
    assertTrue(
        shadowOf((AccessibilityNodeInfo) read.get(2).handle)
            .getPerformedActions()
            .contains(AccessibilityNodeInfo.ACTION_SET_TEXT));
    show(null);
    assertThrows(Failure.class, control::read);
  }

  @Test
  public void tapsOtherAppsAndNeverItself() throws Exception {
    AccessibilityNodeInfo root = node(null, true);
    show(root);
    Future<Object> tap =
        inBackground(
            () -> {
              control.stroke(5, 6, 5, 6, 50);
              return null;
            });
    until(() -> !shadowOf(control).getGesturesDispatched().isEmpty());
    shadowOf(control).getGesturesDispatched().get(0).callback().onCompleted(null);
    tap.get();
    control.press("back");
    assertEquals(
        List.of(AccessibilityService.GLOBAL_ACTION_BACK),
        shadowOf(control).getGlobalActionsPerformed());
    root.setPackageName(app.getPackageName());
    show(root);
    assertTrue(
        assertThrows(Failure.class, () -> control.stroke(5, 6, 5, 6, 50))
            .getMessage()
            .startsWith("Only the owner"));
  }

  @Test
  public void onlyNewMessagesReachARun() throws Exception {
    MessageService reader = Robolectric.setupService(MessageService.class);
    reader.onListenerConnected();
    app.want(Feature.MESSAGES, true);
    long now = System.currentTimeMillis();
    post(reader, Notification.CATEGORY_MESSAGE, "Before the run: 1111", now + 60_000);
    app.inbox.open();
    post(reader, Notification.CATEGORY_MESSAGE, "Shown again: 2222", 1);
    post(reader, Notification.CATEGORY_PROMO, "No message: 3333", now + 60_000);
    post(reader, Notification.CATEGORY_MESSAGE, "Your code is 4444", now + 60_000);
    assertEquals("4444", app.inbox.takeCode("bank"));
    assertThrows(Failure.class, () -> app.inbox.takeCode(null));
  }

  private void post(MessageService reader, String category, String text, long at) {
    Notification notice =
        new Notification.Builder(app, "any")
            .setCategory(category)
            .setContentTitle("My Bank")
            .setContentText(text)
            .setWhen(at)
            .build();
    reader.onNotificationPosted(
        new StatusBarNotification(
            "other.app", null, 1, null, 0, 0, 0, notice, Process.myUserHandle(), at));
  }

  @Test
  public void theOwnersRotationComesBackEvenInANewProcess() {
    Settings.System.putInt(app.getContentResolver(), Settings.System.ACCELEROMETER_ROTATION, 1);
    Supplier<List<Integer>> settings =
        () ->
            Stream.of(Settings.System.ACCELEROMETER_ROTATION, Settings.System.USER_ROTATION)
                .map(name -> Settings.System.getInt(app.getContentResolver(), name, 0))
                .collect(Collectors.toList());
    new ScreenRotation(app).turn(false);
    new ScreenRotation(app).turn(true);
    assertEquals(List.of(0, Surface.ROTATION_90), settings.get());
    app.onCreate();
    assertEquals(List.of(1, Surface.ROTATION_0), settings.get());
  }

  @Test
  public void anInstallEndsAsAndroidSays() throws Exception {
    File apk = File.createTempFile("app", ".apk", app.getCacheDir());
    ApkInstaller installer = new ApkInstaller(app);
    Intent outcome =
        new Intent()
            .putExtra(PackageInstaller.EXTRA_STATUS, PackageInstaller.STATUS_PENDING_USER_ACTION);
    installer.onReceive(app, outcome.putExtra(Intent.EXTRA_INTENT, new Intent("confirm")));
    assertNotNull(shadowOf(Notices.manager(app)).getNotification(Notices.INSTALL));
    outcome.putExtra(PackageInstaller.EXTRA_STATUS, PackageInstaller.STATUS_FAILURE_CONFLICT);
    installer.onReceive(
        app, outcome.putExtra(PackageInstaller.EXTRA_STATUS_MESSAGE, "Another key"));
    assertEquals(
        "Android refused the APK: Another key",
        assertThrows(Failure.class, () -> installer.install(apk)).getMessage());
    assertNull(shadowOf(Notices.manager(app)).getNotification(Notices.INSTALL));
  }

  @Test
  public void opensAnAppOnlyWhenAndroidWillLetIt() throws Exception {
    AndroidPhone phone = new AndroidPhone(app);
    assertThrows(Failure.class, () -> phone.open("shop://cart", null));
    app.isInFront = true;
    phone.open("shop://cart", "com.example.shop");
    assertEquals("com.example.shop", shadowOf(app).getNextStartedActivity().getPackage());
    assertEquals(
        "com.example.none isn't installed",
        assertThrows(Failure.class, () -> phone.open(null, "com.example.none")).getMessage());
  }
}
