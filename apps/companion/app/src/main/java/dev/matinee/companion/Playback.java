package dev.matinee.companion;

import android.media.AudioAttributes;
import android.media.AudioFormat;
import android.media.AudioPlaybackCaptureConfiguration;
import android.media.AudioRecord;
import android.media.projection.MediaProjection;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Phone;
import java.io.IOException;
import java.io.InputStream;

/** What other apps play. The microphone is never opened. */
final class Playback extends InputStream {
  private final AudioRecord record;

  Playback(MediaProjection projection) throws Failure {
    try {
      record =
          new AudioRecord.Builder()
              .setAudioPlaybackCaptureConfig(
                  new AudioPlaybackCaptureConfiguration.Builder(projection)
                      .addMatchingUsage(AudioAttributes.USAGE_MEDIA)
                      .addMatchingUsage(AudioAttributes.USAGE_GAME)
                      .addMatchingUsage(AudioAttributes.USAGE_UNKNOWN)
                      .build())
              .setAudioFormat(
                  new AudioFormat.Builder()
                      .setEncoding(AudioFormat.ENCODING_PCM_16BIT)
                      .setSampleRate(Phone.SAMPLE_RATE)
                      .setChannelMask(AudioFormat.CHANNEL_IN_MONO)
                      .build())
              .setBufferSizeInBytes(Phone.SAMPLE_RATE * 2)
              .build();
      record.startRecording();
    } catch (SecurityException | UnsupportedOperationException | IllegalStateException refused) {
      throw new Failure("Android refused to capture sound: " + refused.getMessage());
    }
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    int count = record.read(bytes, offset, length);
    return count > 0 ? count : -1;
  }

  @Override
  public int read() throws IOException {
    throw new IOException("Sound is read in whole samples");
  }

  @Override
  public void close() {
    record.release();
  }
}
