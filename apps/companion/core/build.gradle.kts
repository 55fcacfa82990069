plugins { `java-library` }

java {
  sourceCompatibility = JavaVersion.VERSION_17
  targetCompatibility = JavaVersion.VERSION_17
}

tasks.withType<JavaCompile> { options.encoding = "UTF-8" }

dependencies {
  api("com.squareup.okhttp3:okhttp:4.12.0")
  api("com.google.code.gson:gson:2.13.1")
  testImplementation("junit:junit:4.13.2")
}
