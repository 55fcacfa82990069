package dev.matinee.companion;

/** What the owner can switch. Each is off at first. */
enum Feature {
  PRIVATE(R.string.feature_private),
  CONTROL(R.string.feature_control),
  MIRROR(R.string.feature_mirror),
  AUDIO(R.string.feature_audio),
  MESSAGES(R.string.feature_messages),
  ROTATE(R.string.feature_rotate),
  INSTALL(R.string.feature_install),
  BROWSER(R.string.feature_browser);

  final int label;

  Feature(int label) {
    this.label = label;
  }
}
