package dev.matinee.companion;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.content.Intent;
import android.content.pm.PackageInfo;
import android.content.pm.ServiceInfo;
import android.os.PowerManager;
import dev.matinee.companion.core.Companion;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.robolectric.Robolectric;
import org.robolectric.android.controller.ServiceController;
import org.robolectric.shadows.ShadowWebView;

public class CompanionServiceTest extends ShellCase {
  private ServiceController<CompanionService> service;

  @Before
  public void connect() throws Exception {
    pair();
    service =
        Robolectric.buildService(
                CompanionService.class, CompanionService.intent(app, CompanionService.CONNECT))
            .create()
            .startCommand(0, 1);
    hear("/hello .*\\[\"scenario\",\"load\"]");
    until(() -> app.state == Companion.State.CONNECTED);
  }

  @After
  public void disconnect() throws Exception {
    boolean isConnected = app.pairing().isPresent();
    service.destroy();
    if (isConnected) hear("/goodbye .*false");
    assertNull(app.state);
  }

  private void send(Intent intent) {
    service.withIntent(intent).startCommand(0, 2);
  }

  @Test
  public void staysInSightAndAdvertisesOnlyWhatIsWantedAndAllowed() throws Exception {
    until(
        () ->
            shadowOf(shadowOf(Notices.manager(app)).getNotification(Notices.CONNECTION))
                .getContentTitle()
                .equals("Connected to " + url));
    assertEquals(
        ServiceInfo.FOREGROUND_SERVICE_TYPE_SPECIAL_USE, service.get().getForegroundServiceType());
    for (Feature refused :
        List.of(Feature.MESSAGES, Feature.MIRROR, Feature.AUDIO, Feature.INSTALL))
      app.want(refused, true);
    ControlService control = Robolectric.setupService(ControlService.class);
    control.onServiceConnected();
    app.want(Feature.CONTROL, true);
    hear("/hello .*\\[\"scenario\",\"load\",\"control\"]");
    control.onUnbind(null);
    hear("/hello .*\\[\"scenario\",\"load\"]");
    shadowOf(app.getSystemService(PowerManager.class))
        .setCurrentThermalStatus(PowerManager.THERMAL_STATUS_EMERGENCY);
    hear("critical");
  }

  @Test
  public void hostsAWebViewThatCannotReadFiles() throws Exception {
    PackageInfo webView = new PackageInfo();
    webView.versionName = "131.0";
    ShadowWebView.setCurrentWebViewPackage(webView);
    app.want(Feature.BROWSER, true);
    hear("/hello .*browser-cdp");
    hear("/bridge");
    Browser browser = new Browser(app);
    assertEquals("about:blank", shadowOf(browser.view).getLastLoadedUrl());
    assertFalse(browser.view.getSettings().getAllowFileAccess());
    assertFalse(browser.view.getSettings().getAllowContentAccess());
    browser.close();
    app.want(Feature.BROWSER, false);
    hear("/hello .*\\[\"scenario\",\"load\"]");
  }

  @Test
  public void sendsACrashAfterTheNextHello() throws Exception {
    service.destroy();
    hear("/goodbye");
    Thread.getDefaultUncaughtExceptionHandler()
        .uncaughtException(Thread.currentThread(), new IllegalStateException("Boom"));
    service = Robolectric.buildService(CompanionService.class).create();
    service.get().onStartCommand(null, 0, 1);
    hear("/hello");
    hear("/crashes .*IllegalStateException: Boom");
  }

  @Test
  public void unpairingRevokesTheTokenAndTheFeatures() throws Exception {
    app.want(Feature.BROWSER, true);
    send(CompanionService.intent(app, CompanionService.UNPAIR));
    hear("/goodbye .*true");
    assertFalse(app.pairing().isPresent() || app.has(Feature.BROWSER));
    assertTrue(shadowOf(service.get()).isStoppedBySelf());
  }

  @Test
  public void aRevokedTokenIsForgotten() throws Exception {
    refuses = true;
    app.changed();
    until(() -> shadowOf(service.get()).isStoppedBySelf());
    assertFalse(app.pairing().isPresent());
  }
}
