// Loaded into every Node program that a test starts. Each ends long before V8's optimiser has earned
// back its work, which is a fifth of a platform's start. Real loops still get it.
const { setFlagsFromString } = require('node:v8');

setFlagsFromString('--wasm-tiering-budget=500000000');
if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=3000000');
