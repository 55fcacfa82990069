<?xml version="1.0" encoding="utf-8"?>
<resources>
  <string name="name">Matinee</string>
  <string name="unpaired">Not paired. In Matinee, open Grid and choose “Pair a phone”.</string>
  <string name="disconnected">Paired with %s, and disconnected</string>
  <string name="connecting">Trying to reach %s</string>
  <string name="connected">Connected to %s</string>
  <string name="scan">Scan the QR</string>
  <string name="link">Or paste the pairing link</string>
  <string name="pair">Pair</string>
  <string name="pair_question">Pair with %s?\n\nIts users can run tests on this phone, send requests from its network, and use each feature that you turn on. Pair only with a server that you know.</string>
  <string name="already_paired">This phone is paired with %s. Unpair it first.</string>
  <string name="no_camera">The camera isn’t available. Paste the pairing link instead.</string>
  <string name="connect">Connect</string>
  <string name="disconnect">Disconnect</string>
  <string name="unpair">Unpair</string>
  <string name="cancel">Cancel</string>
  <string name="allow">Allow this run</string>
  <string name="refuse">Refuse</string>
  <string name="consent_question">The run “%1$s” asks to:\n%2$s</string>
  <string name="consent_apps">• open, read and drive your apps</string>
  <string name="consent_messages">• read the messages that arrive while it runs</string>
  <string name="consent_needed">A run asks for your consent</string>
  <string name="install_needed">An app is ready to install</string>
  <string name="channel_connection">Connection</string>
  <string name="channel_questions">Questions</string>
  <string name="feature_private">Private mode: ask before each run, and let nobody watch</string>
  <string name="feature_control">Read the screen, tap and type</string>
  <string name="feature_mirror">Share the screen</string>
  <string name="feature_audio">Share what the phone plays, with the screen</string>
  <string name="feature_messages">Read one-time codes during a run</string>
  <string name="feature_rotate">Turn the screen</string>
  <string name="feature_install">Install apps</string>
  <string name="feature_browser">Browser bridge</string>
  <string name="control_description">Lets the Matinee server that you paired with read the screen, tap and type.</string>
</resources>
