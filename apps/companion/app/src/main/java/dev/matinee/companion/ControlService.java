package dev.matinee.companion;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.GestureDescription;
import android.app.KeyguardManager;
import android.content.Intent;
import android.graphics.Path;
import android.os.Bundle;
import android.os.PowerManager;
import android.util.DisplayMetrics;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import dev.matinee.companion.core.Element;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Deadline;
import dev.matinee.companion.core.Phone;
import dev.matinee.companion.core.Screen;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Reads the screen, taps and types, through Android's accessibility interface. */
public final class ControlService extends AccessibilityService implements Phone.Controls {
  @Override
  protected void onServiceConnected() {
    app().control = this;
    app().changed();
  }

  @Override
  public boolean onUnbind(Intent intent) {
    app().control = null;
    app().changed();
    return false;
  }

  /** The events are subscribed to only because they keep Android's cache of the tree fresh. */
  @Override
  public void onAccessibilityEvent(AccessibilityEvent event) {}

  @Override
  public void onInterrupt() {}

  @Override
  public Screen read() throws Failure {
    checkWanted();
    List<AccessibilityWindowInfo> windows = new ArrayList<>(getWindows());
    if (windows.isEmpty()) throw ViewTree.unreadable();
    windows.sort(Comparator.comparingInt(AccessibilityWindowInfo::getLayer));
    List<Element> roots = new ArrayList<>();
    for (AccessibilityWindowInfo window : windows) roots.add(ViewTree.of(window));
    boolean isLocked =
        getSystemService(KeyguardManager.class).isKeyguardLocked()
            || !getSystemService(PowerManager.class).isInteractive();
    return new Screen(appInFront(), isLocked, roots);
  }

  @Override
  public Phone.Size size() {
    DisplayMetrics metrics = app().metrics();
    return new Phone.Size(metrics.widthPixels, metrics.heightPixels);
  }

  @Override
  public void stroke(int x, int y, int toX, int toY, long ms) throws Failure, InterruptedException {
    checkTouchable();
    Path path = new Path();
    path.moveTo(x, y);
    if (toX != x || toY != y) path.lineTo(toX, toY);
    GestureDescription gesture =
        new GestureDescription.Builder()
            .addStroke(new GestureDescription.StrokeDescription(path, 0, ms))
            .build();
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    GestureResultCallback callback =
        new GestureResultCallback() {
          @Override
          public void onCompleted(GestureDescription any) {
            done.complete(true);
          }

          @Override
          public void onCancelled(GestureDescription any) {
            done.complete(false);
          }
        };
    String undone = "Android didn't complete the gesture";
    if (!dispatchGesture(gesture, callback, null) || !new Deadline(ms + 10_000).await(done, undone))
      throw new Failure(undone);
  }

  @Override
  public void press(String key) throws Failure {
    checkWanted();
    boolean isPressed =
        switch (key) {
          case "back" -> performGlobalAction(GLOBAL_ACTION_BACK);
          case "home" -> performGlobalAction(GLOBAL_ACTION_HOME);
          case "recents" -> performGlobalAction(GLOBAL_ACTION_RECENTS);
          case "enter" -> {
            AccessibilityNodeInfo field = findFocus(AccessibilityNodeInfo.FOCUS_INPUT);
            yield field != null
                && field.performAction(
                    AccessibilityNodeInfo.AccessibilityAction.ACTION_IME_ENTER.getId());
          }
          default -> false;
        };
    if (!isPressed) throw new Failure("Android didn't take the key \"" + key + "\"");
  }

  @Override
  public void setText(Element field, String text) throws Failure {
    checkTouchable();
    AccessibilityNodeInfo node = (AccessibilityNodeInfo) field.handle;
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
    node.performAction(AccessibilityNodeInfo.ACTION_FOCUS);
    if (!node.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments))
      throw new Failure("The field didn't take the text");
  }

  @Override
  public String textOf(Element field) throws Failure {
    AccessibilityNodeInfo node = (AccessibilityNodeInfo) field.handle;
    if (!node.refresh()) throw new Failure("The field has gone");
    return Objects.toString(ViewTree.textOf(node), "");
  }

  private void checkWanted() throws Failure {
    if (!app().has(Feature.CONTROL)) throw new Failure("The owner has turned control off");
  }

  /** Else whoever may tap could give themselves every other feature, and their own consent. */
  private void checkTouchable() throws Failure {
    checkWanted();
    if (getPackageName().equals(appInFront()))
      throw new Failure("Only the owner can touch the companion's own screens. Press Home first");
  }

  private String appInFront() {
    AccessibilityNodeInfo root =
        getWindows().stream()
            .filter(AccessibilityWindowInfo::isActive)
            .findFirst()
            .map(AccessibilityWindowInfo::getRoot)
            .orElse(null);
    return root == null ? null : Objects.toString(root.getPackageName(), null);
  }

  private CompanionApp app() {
    return CompanionApp.of(this);
  }
}
