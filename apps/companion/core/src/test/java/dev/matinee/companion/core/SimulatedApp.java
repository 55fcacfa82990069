package dev.matinee.companion.core;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/**
 * Runs the core over {@link SimulatedPhone}, for the platform's end-to-end tests. It takes a folder
 * and a pairing link, reads what the owner does from its input, and prints what the phone does.
 */
public final class SimulatedApp {
  private record Chromium(String version, int port) implements Phone.DevTools {
    @Override
    public Phone.Connection connect() throws IOException {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setTcpNoDelay(true);
      return new Phone.Connection(socket.getInputStream(), socket.getOutputStream(), socket);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Pairing pairing = PairingLink.parse(arguments[1]).redeem("Java phone");
    System.out.println("paired " + pairing.deviceId());
    SimulatedPhone phone = new SimulatedPhone();
    phone.log = System.out::println;
    Crashes crashes = new Crashes(new File(arguments[0]));
    Companion companion = null;
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      switch (words[0]) {
        case "connect" -> {
          companion = new Companion(pairing, phone, crashes, System.out::println);
          companion.start();
        }
        case "leave" -> companion.leave(false);
        case "crash" ->
            crashes.record("0.1.0", Thread.currentThread(), new IllegalStateException(words[1]));
        case "message" -> phone.inbox.deliver("Bank", words[1], System.currentTimeMillis());
        case "heat" -> phone.health = new Phone.Health(90, false, words[1]);
        case "private" -> phone.isPrivate = words[1].equals("on");
        case "bridge" ->
            phone.devTools =
                words[1].equals("off") ? null : new Chromium("131.0", Integer.parseInt(words[1]));
        default -> throw new IllegalArgumentException(line);
      }
      if (companion != null) companion.refresh();
      System.out.println("done " + line);
    }
    System.exit(0);
  }
}
