package dev.matinee.companion;

import android.app.PendingIntent;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.PackageInstaller;
import android.os.Build;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Deadline;
import dev.matinee.companion.core.Phone;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Android asks the owner before each install. */
final class ApkInstaller extends BroadcastReceiver implements Phone.Installer {
  private final CompanionApp app;
  private final CompletableFuture<Void> installed = new CompletableFuture<>();

  ApkInstaller(CompanionApp app) {
    this.app = app;
  }

  @Override
  public void install(File apk) throws Failure, IOException, InterruptedException {
    PackageInstaller installer = app.getPackageManager().getPackageInstaller();
    int id =
        installer.createSession(
            new PackageInstaller.SessionParams(PackageInstaller.SessionParams.MODE_FULL_INSTALL));
    // Before Android 13 a receiver can't be private, so its action is one that nobody can guess.
    String action = UUID.randomUUID().toString();
    app.registerReceiver(
        this,
        new IntentFilter(action),
        Build.VERSION.SDK_INT >= 33 ? Context.RECEIVER_NOT_EXPORTED : 0);
    try (PackageInstaller.Session session = installer.openSession(id)) {
      try (OutputStream output = session.openWrite("app.apk", 0, apk.length())) {
        Files.copy(apk.toPath(), output);
      }
      Intent outcome = new Intent(action).setPackage(app.getPackageName());
      session.commit(
          PendingIntent.getBroadcast(app, id, outcome, PendingIntent.FLAG_MUTABLE)
              .getIntentSender());
      new Deadline(300_000).await(installed, "Nobody confirmed the install on the phone");
    } finally {
      app.unregisterReceiver(this);
      Notices.manager(app).cancel(Notices.INSTALL);
      if (!installed.isDone() && installer.getSessionInfo(id) != null) installer.abandonSession(id);
    }
  }

  @Override
  public void onReceive(Context context, Intent outcome) {
    switch (outcome.getIntExtra(PackageInstaller.EXTRA_STATUS, PackageInstaller.STATUS_FAILURE)) {
      case PackageInstaller.STATUS_SUCCESS -> installed.complete(null);
      case PackageInstaller.STATUS_PENDING_USER_ACTION ->
          Notices.ask(
              app,
              Notices.INSTALL,
              R.string.install_needed,
              outcome.getParcelableExtra(Intent.EXTRA_INTENT));
      default ->
          installed.completeExceptionally(
              new Failure(
                  "Android refused the APK: "
                      + outcome.getStringExtra(PackageInstaller.EXTRA_STATUS_MESSAGE)));
    }
  }
}
