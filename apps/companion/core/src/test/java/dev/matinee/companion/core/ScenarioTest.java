package dev.matinee.companion.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.Test;

public class ScenarioTest {
  private final SimulatedPhone phone = new SimulatedPhone();
  private final List<String> events = new ArrayList<>();
  private Scenario.Report report;

  /** Gives the statuses. The phone answers at once, so a step needs no time to pass. */
  private String run(String... steps) throws InterruptedException {
    phone.log = events::add;
    String order = "{name: 'A run', timeoutMs: 600000, steps: [" + String.join(",", steps) + "]}";
    report = new Scenario(phone, null, Json.GSON.fromJson(order, Scenario.Order.class)).run();
    return report.steps.stream().map(step -> step.status).collect(Collectors.joining(" "));
  }

  private void expectFailure(String step, String reason) throws InterruptedException {
    assertEquals("failed", run(step));
    assertTrue(report.steps.get(0).error, report.steps.get(0).error.contains(reason));
  }

  @Test
  public void findsByEachKindOfTarget() throws Exception {
    phone.message.description = "Status";
    for (String target :
        List.of(
            "text: ' Signed  out'",
            "text: 'SIGNED', exact: false",
            "any: 'Status'",
            "description: 'Status'",
            "id: 'message'",
            "class: 'TextView'",
            "point: {x: 5, y: 900}",
            "class: 'TextView', scope: {id: 'page', hasText: 'sign IN'}")) {
      assertEquals(
          target,
          "passed",
          run("{type: assertText, value: 'Signed out', exact: true, target: {" + target + "}}"));
    }
    assertEquals(
        "passed passed",
        run(
            "{type: click, target: {class: Button, nth: 1}}",
            "{type: fill, target: {placeholder: Name}, value: Ada}"));
    assertEquals(List.of("touched 500,700 to 500,700"), events);
  }

  @Test
  public void neverPassesOnAGuess() throws Exception {
    expectFailure("{type: click, target: {class: Button}}", "2 elements match");
    expectFailure("{type: assertVisible, target: {text: Signed}}", "Nothing matches");
    expectFailure(
        "{type: assertHidden, target: {text: Gone, scope: {id: lost}}}", "Nothing matches");
    expectFailure("{type: assertHidden, target: {role: button}}", "can't search");
    expectFailure("{type: assertText, target: {id: message}, value: ''}", "to be \"\"");
    expectFailure("{type: click, target: {any: Gone}}", "Nothing matches \"Gone\"");
    expectFailure(
        "{type: fill, target: {id: name}, value: 'Ada Lovelace'}", "holds \"Ada Lovela\"");
    expectFailure("{type: assertVisible, target: {text: 'Ada Lovela'}}", "Nothing matches");
    expectFailure("{type: launch, app: other}", "didn't come to the front");
    phone.name.enabled = false;
    expectFailure("{type: click, target: {id: name}}", "disabled");
    phone.windows.add(SimulatedPhone.view("Keyboard", "keys", null, 3));
    expectFailure("{type: click, target: {id: enter}}", "covered");
    phone.page.hasGap = true;
    expectFailure("{type: assertHidden, target: {text: Gone}}", "can't be read");
    phone.isLocked = true;
    expectFailure("{type: assertHidden, target: {text: Gone}}", "locked");
    assertEquals(List.of(), events);
  }

  @Test
  public void aPartOfAWordCountsOnlyAgainstAnAbsence() throws Exception {
    phone.message.text = "Unpaid: 360";
    assertEquals("passed", run("{type: assertText, target: {id: message}, value: '360'}"));
    expectFailure("{type: assertText, target: {id: message}, value: '36'}", "only a part");
    expectFailure("{type: assertVisible, target: {id: message, hasText: paid}}", "Nothing matches");
    expectFailure("{type: assertHidden, target: {id: message, hasText: paid}}", "still visible");
  }

  @Test
  public void anAbsenceIsJudgedOnAStillScreen() throws Exception {
    List<String> coming = new ArrayList<>(List.of("Paying", "Paying.", "Paying..", "Declined"));
    phone.onRead = () -> phone.message.text = coming.size() > 1 ? coming.remove(0) : coming.get(0);
    expectFailure("{type: assertHidden, target: {text: Declined}}", "still visible");
  }

  @Test
  public void anAbsenceIsNotClaimedOfWhatCannotBeRead() throws Exception {
    String absent = "{type: assertHidden, target: {text: Gone}}";
    String launch = "{type: launch, app: '" + SimulatedPhone.APP + "'}";
    assertEquals("passed passed", run(launch, absent));
    phone.log = event -> phone.app = "launcher";
    String order = "{timeoutMs: 600000, steps: [" + launch + ", {type: home}, " + absent + "]}";
    report = new Scenario(phone, null, Json.GSON.fromJson(order, Scenario.Order.class)).run();
    assertTrue(report.steps.get(2).error.contains("has been left"));
    phone.page.y = 700;
    expectFailure(absent, "A dialog is in front");
    assertEquals("passed", run("{type: assertHidden, target: {text: Gone, scope: {id: page}}}"));
  }

  @Test
  public void aCodeGoesIntoARowOfBoxes() throws Exception {
    List<Element> boxes = new ArrayList<>();
    for (int index = 0; index < 6; index++) {
      Element box = SimulatedPhone.view("EditText", "box", "", 5);
      box.editable = true;
      box.x = index * 100;
      boxes.add(box);
    }
    phone.page.children.addAll(boxes);
    run("{type: click, target: {id: send}}", "{type: sms}", "{type: otp, target: {id: box, nth: 0}}");
    assertEquals("4 8 2 9 1 3", boxes.stream().map(box -> box.text).collect(Collectors.joining(" ")));
  }

  @Test
  public void followsFlagsAndRestoresTheRotation() throws Exception {
    String missing = "type: assertVisible, target: {text: Gone}";
    assertEquals(
        "passed failed skipped skipped skipped passed failed skipped",
        run(
            "{type: rotate, to: landscape, name: turn}",
            "{" + missing + ", allowFail: true, name: look}",
            "{type: back, onlyIf: look}",
            "{type: back, disabled: true}",
            "{type: teleport}",
            "{type: home, onlyIf: turn}",
            "{" + missing + "}",
            "{type: back}"));
    assertTrue(report.steps.get(4).unsupported);
    assertEquals(List.of("pressed home", "restored"), events);
    assertEquals(
        "passed failed skipped",
        run(
            "{type: back, name: twice}",
            "{" + missing + ", allowFail: true, name: twice}",
            "{type: back, onlyIf: twice}"));
  }

  @Test
  public void aCodeIsUsedOnceAndStaysOnThePhone() throws Exception {
    phone.inbox.deliver("Shop", "Before the run: 111111", System.currentTimeMillis());
    expectFailure("{type: sms}", "No message");
    expectFailure("{type: otp}", "no \"sms\" step");
    assertEquals(
        "passed failed passed passed failed failed",
        run(
            "{type: click, target: {id: send}}",
            "{type: sms, from: Bank, allowFail: true}",
            "{type: sms, from: shop}",
            "{type: otp, target: {id: code}}",
            "{type: assertText, target: {id: code}, value: other, allowFail: true}",
            "{type: sms}"));
    assertEquals("482913", phone.code.text);
    assertFalse(Json.GSON.toJson(report).contains("482913"));
    assertFalse(phone.inbox.isOpen());
    phone.readsMessages = false;
    assertEquals("skipped passed", run("{type: sms}", "{type: back}"));
  }

  @Test
  public void privateModeAsksForEachRunWhateverTheServerSays() throws Exception {
    phone.isPrivate = phone.consents = true;
    assertEquals("passed", run("{type: back}"));
    phone.consents = false;
    assertEquals("skipped skipped", run("{type: back}", "{type: sms}"));
    assertEquals("passed", run("{type: wait, ms: 1}"));
    assertEquals(
        List.of("asked [app-state]", "pressed back", "asked [app-state, messages]"), events);
  }

  @Test
  public void aRunEndsWhenItsTimeDoes() throws Exception {
    String order = "{timeoutMs: 20, steps: [{type: wait, ms: 3600000}, {type: back}]}";
    report = new Scenario(phone, null, Json.GSON.fromJson(order, Scenario.Order.class)).run();
    assertEquals("The run took longer than 20 ms", report.error);
    assertEquals("skipped", report.steps.get(1).status);
  }
}
