package dev.matinee.companion;

import android.app.Notification;
import android.os.Bundle;
import android.provider.Telephony;
import android.service.notification.NotificationListenerService;
import android.service.notification.StatusBarNotification;

/** Reads messages from their notifications, and only while a run is waiting for one. */
public final class MessageService extends NotificationListenerService {
  @Override
  public void onListenerConnected() {
    connected(true);
  }

  @Override
  public void onListenerDisconnected() {
    connected(false);
  }

  private void connected(boolean isConnected) {
    CompanionApp.of(this).readsMessages = isConnected;
    CompanionApp.of(this).changed();
  }

  @Override
  public void onNotificationPosted(StatusBarNotification posted) {
    CompanionApp app = CompanionApp.of(this);
    if (!app.inbox.isOpen() || !app.has(Feature.MESSAGES)) return;
    Notification notice = posted.getNotification();
    boolean isMessage =
        Notification.CATEGORY_MESSAGE.equals(notice.category)
            || posted.getPackageName().equals(Telephony.Sms.getDefaultSmsPackage(this));
    if (!isMessage || (notice.flags & Notification.FLAG_GROUP_SUMMARY) != 0) return;
    Bundle extras = notice.extras;
    CharSequence text =
        extras.getCharSequence(
            Notification.EXTRA_BIG_TEXT, extras.getCharSequence(Notification.EXTRA_TEXT, ""));
    String sender = extras.getCharSequence(Notification.EXTRA_TITLE, "").toString();
    app.inbox.deliver(
        sender, text.toString(), notice.when == 0 ? posted.getPostTime() : notice.when);
  }
}
