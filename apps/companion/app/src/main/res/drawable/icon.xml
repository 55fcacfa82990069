<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
  android:width="48dp"
  android:height="48dp"
  android:viewportWidth="24"
  android:viewportHeight="24">
  <path
    android:fillColor="#7048E8"
    android:fillType="evenOdd"
    android:pathData="M12,2a10,10 0,1 0,0 20a10,10 0,1 0,0 -20zM9.5,7.5l7.5,4.5l-7.5,4.5z" />
</vector>
