package dev.matinee.companion;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.widget.Button;
import android.widget.TextView;
import dev.matinee.companion.core.Failure;
import dev.matinee.companion.core.Deadline;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Asks the owner about one run. An answer counts only for the question that was shown. */
public final class ConsentActivity extends Activity {
  record Question(String runName, Set<String> to, CompletableFuture<Boolean> answer) {}

  static boolean ask(CompanionApp app, String runName, Set<String> to, long timeoutMs)
      throws InterruptedException {
    Question question = new Question(runName, to, new CompletableFuture<>());
    app.question = question;
    try {
      Intent intent =
          new Intent(app, ConsentActivity.class).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TASK);
      Notices.ask(app, Notices.CONSENT, R.string.consent_needed, intent);
      return new Deadline(timeoutMs).await(question.answer, "No answer");
    } catch (Failure silence) {
      return false;
    } finally {
      question.answer.complete(false);
      Notices.manager(app).cancel(Notices.CONSENT);
    }
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    Question question = CompanionApp.of(this).question;
    if (question == null) {
      finish();
      return;
    }
    question.answer.thenRun(() -> runOnUiThread(this::finish));
    setContentView(R.layout.question);
    String asks =
        question.to.stream()
            .map(
                to ->
                    "\n"
                        + getString(
                            to.equals("messages")
                                ? R.string.consent_messages
                                : R.string.consent_apps))
            .collect(Collectors.joining());
    this.<TextView>findViewById(R.id.question)
        .setText(getString(R.string.consent_question, question.runName, asks));
    offer(R.id.yes, R.string.allow, () -> question.answer.complete(true));
    offer(R.id.no, R.string.refuse, () -> question.answer.complete(false));
  }

  private void offer(int id, int label, Runnable answer) {
    this.<Button>findViewById(id).setText(label);
    findViewById(id).setOnClickListener(view -> answer.run());
  }
}
