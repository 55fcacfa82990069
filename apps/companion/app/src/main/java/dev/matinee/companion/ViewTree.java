package dev.matinee.companion;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import dev.matinee.companion.core.Element;
import dev.matinee.companion.core.Failure;
import java.util.Objects;

/** Turns Android's nodes into the core's elements. */
final class ViewTree {
  private ViewTree() {}

  /** A window that is missing from the tree would pass for one that is hidden. */
  static Failure unreadable() {
    return new Failure("The screen can't be read now");
  }

  static Element of(AccessibilityWindowInfo window) throws Failure {
    // The keyboard's keys would match targets, so only its place counts.
    AccessibilityNodeInfo root =
        window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD ? null : window.getRoot();
    if (root == null && window.getType() == AccessibilityWindowInfo.TYPE_APPLICATION)
      throw unreadable();
    Element element = root == null ? new Element() : of(root);
    Rect bounds = new Rect();
    window.getBoundsInScreen(bounds);
    place(element, bounds);
    return element;
  }

  private static Element of(AccessibilityNodeInfo node) {
    Element element = new Element();
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    place(element, bounds);
    element.handle = node;
    element.className = Objects.toString(node.getClassName(), "");
    element.password = node.isPassword();
    element.text = node.isPassword() ? null : textOf(node);
    element.description = Objects.toString(node.getContentDescription(), null);
    element.hint = Objects.toString(node.getHintText(), null);
    element.id = node.getViewIdResourceName();
    element.clickable = node.isClickable();
    element.editable = node.isEditable();
    element.scrollable = node.isScrollable();
    element.checked = node.isCheckable() ? node.isChecked() : null;
    element.enabled = node.isEnabled();
    element.focused = node.isFocused();
    addChildren(node, element);
    return element;
  }

  private static void addChildren(AccessibilityNodeInfo node, Element parent) {
    for (int index = 0; index < node.getChildCount(); index++) {
      AccessibilityNodeInfo child = node.getChild(index);
      if (child == null) parent.hasGap = true;
      else if (child.isVisibleToUser()) parent.children.add(of(child));
      else addChildren(child, parent);
    }
  }

  /** An empty field gives its hint as its text. */
  static String textOf(AccessibilityNodeInfo node) {
    return node.isShowingHintText() ? null : Objects.toString(node.getText(), null);
  }

  private static void place(Element element, Rect bounds) {
    element.x = bounds.left;
    element.y = bounds.top;
    element.width = bounds.width();
    element.height = bounds.height();
  }
}
