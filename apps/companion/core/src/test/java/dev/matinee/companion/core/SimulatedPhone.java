package dev.matinee.companion.core;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.imageio.ImageIO;

/** Stands in for Android: one app, which signs in with a name and a code, and a tone. */
final class SimulatedPhone implements Phone, Phone.Controls, Phone.Frames, Phone.Rotation {
  static final String APP = "com.example.shop";

  final Inbox inbox = new Inbox();
  final Element name = view("EditText", "name", "", 0);
  final Element code = view("EditText", "code", "", 1);
  final Element message = view("TextView", "message", "Signed out", 4);
  final Element page = view("FrameLayout", "page", null, 0);
  final List<Element> windows = new ArrayList<>(List.of(page));
  Consumer<String> log = event -> {};
  Runnable onRead = () -> {};
  volatile Health health = new Health(90, false, "none");
  volatile DevTools devTools;
  volatile boolean isPrivate;
  volatile boolean consents;
  boolean readsMessages = true;
  boolean isLocked;
  boolean isLandscape;
  private volatile int taps;
  String app = "launcher";

  SimulatedPhone() {
    name.editable = code.editable = name.focused = true;
    name.hint = "Name";
    page.height = 2000;
    page.children.addAll(
        List.of(
            name,
            code,
            view("Button", "send", "Send code", 2),
            view("Button", "enter", "Sign in", 3),
            message));
  }

  static Element view(String kind, String id, String text, int row) {
    Element view = new Element();
    view.className = "android.widget." + kind;
    view.id = APP + ":id/" + id;
    view.text = text;
    view.y = row * 200;
    view.width = 1000;
    view.height = 200;
    return view;
  }

  @Override
  public About about() {
    return new About("Simulated", "14", "0.1.0");
  }

  @Override
  public Health health() {
    return health;
  }

  @Override
  public boolean isPrivate() {
    return isPrivate;
  }

  @Override
  public boolean askConsent(String runName, Set<String> to, long timeoutMs) {
    log.accept("asked " + to);
    return consents;
  }

  @Override
  public File scratch() {
    return new File(System.getProperty("java.io.tmpdir"));
  }

  @Override
  public Closeable stayAwake() {
    return () -> {};
  }

  @Override
  public void open(String url, String wanted) {
    app = APP;
  }

  @Override
  public void play(File clip, long timeoutMs) {
    log.accept("played " + clip.length());
  }

  @Override
  public Optional<Controls> controls() {
    return Optional.of(this);
  }

  @Override
  public Optional<Frames> frames() {
    return Optional.of(this);
  }

  @Override
  public Optional<Sound> sound() {
    return Optional.of(Tone::new);
  }

  @Override
  public Optional<Inbox> inbox() {
    return Optional.of(inbox).filter(any -> readsMessages);
  }

  @Override
  public Optional<Rotation> rotation() {
    return Optional.of(this);
  }

  @Override
  public Optional<Installer> installer() {
    return Optional.of(apk -> log.accept("installed " + apk.length()));
  }

  @Override
  public Optional<DevTools> devTools() {
    return Optional.ofNullable(devTools);
  }

  @Override
  public Screen read() {
    onRead.run();
    return new Screen(app, isLocked, windows);
  }

  @Override
  public Size size() {
    return new Size(1000, 2000);
  }

  @Override
  public synchronized void stroke(int x, int y, int toX, int toY, long ms) {
    log.accept("touched " + x + "," + y + " to " + toX + "," + toY);
    taps++;
    if (y / 200 == 2)
      inbox.deliver("Shop", "Order 1234: your code is 482913", System.currentTimeMillis());
    if (y / 200 == 3)
      message.text = code.text.equals("482913") ? "Welcome, " + name.text : "Wrong code";
  }

  @Override
  public void press(String key) {
    log.accept("pressed " + key);
  }

  /** Its fields hold ten characters. */
  @Override
  public void setText(Element field, String text) {
    field.text = text.substring(0, Math.min(10, text.length()));
  }

  @Override
  public String textOf(Element field) {
    return field.text;
  }

  @Override
  public long version() {
    return taps;
  }

  /** Blue until it is first touched, and then red. */
  @Override
  public byte[] jpeg() {
    BufferedImage image = new BufferedImage(200, 400, BufferedImage.TYPE_INT_RGB);
    int[] row = new int[200];
    Arrays.fill(row, taps == 0 ? 0x0000ff : 0xff0000);
    image.setRGB(0, 0, 200, 400, row, 0, 0);
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, "jpeg", jpeg);
    } catch (IOException error) {
      throw new IllegalStateException(error);
    }
    return jpeg.toByteArray();
  }

  @Override
  public void turn(boolean toLandscape) {
    isLandscape = toLandscape;
  }

  @Override
  public boolean isLandscape() {
    return isLandscape;
  }

  @Override
  public void restore() {
    isLandscape = false;
    log.accept("restored");
  }

  /** The bytes 0 to 255, over and over, at about the pace of real sound. */
  private final class Tone extends InputStream {
    private int count;

    @Override
    public int read() throws IOException {
      try {
        if (count % Capture.CHUNK == 0) Thread.sleep(100);
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
      return count++ & 0xff;
    }

    @Override
    public void close() {
      log.accept("capture closed");
    }
  }
}
