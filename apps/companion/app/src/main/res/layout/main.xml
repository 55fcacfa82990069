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
      android:id="@+id/status"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:accessibilityLiveRegion="polite"
      android:paddingBottom="20dp"
      android:textAppearance="?android:textAppearanceMedium" />

    <Button
      android:id="@+id/scan"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:filterTouchesWhenObscured="true"
      android:text="@string/scan" />

    <EditText
      android:id="@+id/link"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:hint="@string/link"
      android:importantForAutofill="no"
      android:inputType="textUri" />

    <Button
      android:id="@+id/pair"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:filterTouchesWhenObscured="true"
      android:text="@string/pair" />

    <Button
      android:id="@+id/connect"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:filterTouchesWhenObscured="true" />

    <Button
      android:id="@+id/unpair"
      android:layout_width="match_parent"
      android:layout_height="wrap_content"
      android:filterTouchesWhenObscured="true"
      android:text="@string/unpair" />

  </LinearLayout>
</ScrollView>
