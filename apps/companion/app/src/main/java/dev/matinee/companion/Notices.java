package dev.matinee.companion;

import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.content.Context;
import android.content.Intent;
import java.util.List;

final class Notices {
  static final int CONNECTION = 1;
  static final int CONSENT = 2;
  static final int INSTALL = 3;

  private Notices() {}

  static void createChannels(Context context) {
    manager(context)
        .createNotificationChannels(
            List.of(
                new NotificationChannel(
                    "connection",
                    context.getString(R.string.channel_connection),
                    NotificationManager.IMPORTANCE_LOW),
                new NotificationChannel(
                    "questions",
                    context.getString(R.string.channel_questions),
                    NotificationManager.IMPORTANCE_HIGH)));
  }

  static Notification connection(CompanionApp app) {
    Intent leave = CompanionService.intent(app, CompanionService.DISCONNECT);
    PendingIntent disconnect =
        PendingIntent.getService(app, 0, leave, PendingIntent.FLAG_IMMUTABLE);
    return new Notification.Builder(app, "connection")
        .setSmallIcon(R.drawable.icon)
        .setContentTitle(app.status())
        .setContentIntent(opening(app, new Intent(app, MainActivity.class)))
        .addAction(
            new Notification.Action.Builder(null, app.getString(R.string.disconnect), disconnect)
                .build())
        .setOngoing(true)
        .build();
  }

  /** Opens the activity if Android lets it, and else leaves a notification that does. */
  static void ask(CompanionApp app, int id, int title, Intent activity) {
    activity.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK);
    if (app.canStartActivities()) {
      app.startActivity(activity);
      return;
    }
    manager(app)
        .notify(
            id,
            new Notification.Builder(app, "questions")
                .setSmallIcon(R.drawable.icon)
                .setContentTitle(app.getString(title))
                .setContentIntent(opening(app, activity))
                .setAutoCancel(true)
                .build());
  }

  static NotificationManager manager(Context context) {
    return context.getSystemService(NotificationManager.class);
  }

  private static PendingIntent opening(Context context, Intent activity) {
    return PendingIntent.getActivity(
        context, 0, activity, PendingIntent.FLAG_IMMUTABLE | PendingIntent.FLAG_UPDATE_CURRENT);
  }
}
