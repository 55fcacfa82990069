package dev.matinee.companion;

import android.app.Presentation;
import android.graphics.PixelFormat;
import android.hardware.display.DisplayManager;
import android.hardware.display.VirtualDisplay;
import android.media.Image;
import android.media.ImageReader;
import android.net.LocalSocket;
import android.net.LocalSocketAddress;
import android.os.Process;
import android.util.DisplayMetrics;
import android.webkit.RenderProcessGoneDetail;
import android.webkit.WebSettings;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import dev.matinee.companion.core.Phone;
import java.io.IOException;

/**
 * A WebView on a display of its own that nobody sees. One that is in no window doesn't draw, and so
 * has no screenshots or animation frames.
 */
final class Browser implements Phone.DevTools {
  final WebView view;
  private final ImageReader sink;
  private final VirtualDisplay display;
  private final Presentation window;
  private final String version = WebView.getCurrentWebViewPackage().versionName;
  private boolean isGone;

  Browser(CompanionApp app) {
    DisplayMetrics screen = app.metrics();
    sink =
        ImageReader.newInstance(screen.widthPixels, screen.heightPixels, PixelFormat.RGBA_8888, 2);
    sink.setOnImageAvailableListener(
        reader -> {
          Image frame = reader.acquireLatestImage();
          if (frame != null) frame.close();
        },
        app.main);
    display =
        app.getSystemService(DisplayManager.class)
            .createVirtualDisplay(
                "Matinee browser",
                screen.widthPixels,
                screen.heightPixels,
                screen.densityDpi,
                sink.getSurface(),
                DisplayManager.VIRTUAL_DISPLAY_FLAG_OWN_CONTENT_ONLY
                    | DisplayManager.VIRTUAL_DISPLAY_FLAG_PRESENTATION);
    window = new Presentation(app, display.getDisplay());
    WebView.setWebContentsDebuggingEnabled(true);
    view = new WebView(window.getContext());
    WebSettings settings = view.getSettings();
    settings.setJavaScriptEnabled(true);
    settings.setDomStorageEnabled(true);
    settings.setUseWideViewPort(true);
    // A runner can navigate anywhere, and the app's files hold its token.
    settings.setAllowFileAccess(false);
    settings.setAllowContentAccess(false);
    view.setWebViewClient(
        new WebViewClient() {
          @Override
          public boolean onRenderProcessGone(WebView gone, RenderProcessGoneDetail detail) {
            isGone = true;
            app.changed();
            return true;
          }
        });
    view.loadUrl("about:blank");
    window.setContentView(view);
    window.show();
  }

  boolean isGone() {
    return isGone;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public Phone.Connection connect() throws IOException {
    LocalSocket socket = new LocalSocket();
    try {
      socket.connect(new LocalSocketAddress("webview_devtools_remote_" + Process.myPid()));
    } catch (IOException error) {
      socket.close();
      throw error;
    }
    return new Phone.Connection(
        socket.getInputStream(),
        socket.getOutputStream(),
        () -> {
          // Closing alone leaves a read waiting.
          try (socket) {
            socket.shutdownInput();
          }
        });
  }

  void close() {
    window.dismiss();
    view.destroy();
    display.release();
    sink.close();
    WebView.setWebContentsDebuggingEnabled(false);
  }
}
