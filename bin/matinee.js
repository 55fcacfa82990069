#!/usr/bin/env node
await import('../dist/server/apps/cli/src/main.js');
