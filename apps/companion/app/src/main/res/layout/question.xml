<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
  android:layout_width="match_parent"
  android:layout_height="match_parent">

  <LinearLayout
    android:id="@+id/column"
    android:layout_width="match_parent"
    android:layout_height="wrap_content"
    android:orientation="vertical"
    android:padding="20dp">

    <TextView
      android:id="@+id/question"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:accessibilityLiveRegion="polite"
      android:paddingBottom="20dp"
      android:textAppearance="?android:textAppearanceMedium" />

    <Button
      android:id="@+id/yes"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:filterTouchesWhenObscured="true" />

    <Button
      android:id="@+id/no"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:filterTouchesWhenObscured="true" />

  </LinearLayout>
</ScrollView>
