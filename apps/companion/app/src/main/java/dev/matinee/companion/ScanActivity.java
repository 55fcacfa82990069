package dev.matinee.companion;

import android.Manifest;
import android.app.Activity;
import android.hardware.Camera;
import android.os.Bundle;
import android.view.SurfaceHolder;
import android.view.SurfaceView;
import android.widget.Toast;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.PlanarYUVLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import java.io.IOException;
import java.util.Objects;

/** Reads the pairing QR. The old camera API gives brightness as it is, which is all that takes. */
@SuppressWarnings("deprecation")
public final class ScanActivity extends Activity implements SurfaceHolder.Callback {
  private Camera camera;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    if (CompanionApp.of(this).holds(Manifest.permission.CAMERA)) showPreview();
    else requestPermissions(new String[] {Manifest.permission.CAMERA}, 0);
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {
    if (CompanionApp.of(this).holds(Manifest.permission.CAMERA)) showPreview();
    else giveUp();
  }

  private void showPreview() {
    SurfaceView preview = new SurfaceView(this);
    preview.getHolder().addCallback(this);
    setContentView(preview);
  }

  private void giveUp() {
    Toast.makeText(this, R.string.no_camera, Toast.LENGTH_LONG).show();
    finish();
  }

  @Override
  public void surfaceCreated(SurfaceHolder holder) {
    try {
      camera = Objects.requireNonNull(Camera.open());
      Camera.Parameters parameters = camera.getParameters();
      String focus = Camera.Parameters.FOCUS_MODE_CONTINUOUS_PICTURE;
      if (parameters.getSupportedFocusModes().contains(focus)) parameters.setFocusMode(focus);
      camera.setParameters(parameters);
      camera.setDisplayOrientation(90);
      camera.setPreviewDisplay(holder);
      Camera.Size size = parameters.getPreviewSize();
      camera.setPreviewCallback((frame, from) -> look(frame, size.width, size.height));
      camera.startPreview();
    } catch (IOException | RuntimeException unavailable) {
      giveUp();
    }
  }

  void look(byte[] brightness, int width, int height) {
    if (isFinishing()) return;
    try {
      PlanarYUVLuminanceSource picture =
          new PlanarYUVLuminanceSource(brightness, width, height, 0, 0, width, height, false);
      String link =
          new QRCodeReader().decode(new BinaryBitmap(new HybridBinarizer(picture))).getText();
      startActivity(PairActivity.intent(this, link));
      finish();
    } catch (ReaderException none) {
      // The next frame may have one.
    }
  }

  @Override
  public void surfaceChanged(SurfaceHolder holder, int format, int width, int height) {}

  @Override
  public void surfaceDestroyed(SurfaceHolder holder) {
    if (camera == null) return;
    camera.setPreviewCallback(null);
    camera.release();
    camera = null;
  }
}
