plugins { id("com.android.application") version "8.7.3" }

android {
  namespace = "dev.matinee.companion"
  compileSdk = 34

  defaultConfig {
    minSdk = 30
    targetSdk = 34
    versionCode = 1
    versionName = "0.1.0"
  }

  compileOptions {
    sourceCompatibility = JavaVersion.VERSION_17
    targetCompatibility = JavaVersion.VERSION_17
  }

  testOptions.unitTests {
    isIncludeAndroidResources = true
    all { test ->
      for (name in listOf("java.lang", "java.io", "jdk.internal.access")) {
        test.jvmArgs("--add-opens=java.base/$name=ALL-UNNAMED")
      }
    }
  }
}

dependencies {
  implementation(project(":core"))
  implementation("com.google.zxing:core:3.5.3")
  testImplementation("junit:junit:4.13.2")
  testImplementation("org.robolectric:robolectric:4.13")
  testImplementation("com.squareup.okhttp3:mockwebserver:4.12.0")
}
