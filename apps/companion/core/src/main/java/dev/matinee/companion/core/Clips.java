package dev.matinee.companion.core;

import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;

/** The sounds that one run plays and records. */
final class Clips {
  private final Phone phone;
  private final Server server;
  private final String path;

  Clips(Phone phone, Server server, String jobId) {
    this.phone = phone;
    this.server = server;
    this.path = "/jobs/" + jobId + "/clips";
  }

  void play(String clipId, Deadline deadline) throws Failure, IOException, InterruptedException {
    File file = File.createTempFile("clip", null, phone.scratch());
    try {
      server.download(path + "/" + clipId, file);
      phone.play(file, deadline.leftMs());
    } finally {
      file.delete();
    }
  }

  /** Gives the clip's id. */
  String record(int step, long ms) throws Failure, IOException, InterruptedException {
    int size = Capture.bytesIn(ms);
    Buffer wav = new Buffer().writeUtf8("RIFF").writeIntLe(36 + size).writeUtf8("WAVEfmt ");
    wav.writeIntLe(16).writeShortLe(1).writeShortLe(1).writeIntLe(Phone.SAMPLE_RATE);
    wav.writeIntLe(Phone.SAMPLE_RATE * 2).writeShortLe(2).writeShortLe(16);
    wav.writeUtf8("data").writeIntLe(size);
    try (InputStream sound = Failure.need(phone.sound(), "audio").capture()) {
      for (int left = size; left > 0; left -= Capture.CHUNK) {
        if (Thread.interrupted()) throw new InterruptedException();
        wav.readFrom(sound, Math.min(left, Capture.CHUNK));
      }
    }
    RequestBody body = RequestBody.create(wav.readByteString(), MediaType.get("audio/wav"));
    return server.insist(
        server.post(path + "?step=" + step, body),
        reply -> Json.read(reply, JsonObject.class).get("id").getAsString());
  }
}
