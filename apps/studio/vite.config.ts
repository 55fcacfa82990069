import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  // The gateway puts a new value in its place for each page that it serves.
  html: { cspNonce: 'CSP_NONCE' },
  build: {
    outDir: '../../dist/studio',
    emptyOutDir: true,
    rolldownOptions: { input: ['index.html', 'console.html'] },
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
  server: {
    proxy: { '/api': { target: process.env.MATINEE_URL ?? 'http://127.0.0.1:5770', ws: true } },
  },
});
