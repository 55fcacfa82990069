import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { compressAssets } from './compress-assets.ts';

// The runner's console is built after the studio, into the same folder, so that neither loads the other's code.
export default defineConfig(({ mode }) => ({
  plugins: [react(), compressAssets],
  // The gateway puts a new value in its place for each page that it serves.
  html: { cspNonce: 'CSP_NONCE' },
  build: {
    outDir: '../../dist/studio',
    emptyOutDir: mode !== 'console',
    rolldownOptions: {
      input: mode === 'console' ? 'console.html' : 'index.html',
      output: {
        // Left alone, what pages share becomes 60 tiny files a page, which a browser fetches six at a time.
        codeSplitting: {
          groups: [
            { name: 'frame', tags: ['$initial'] },
            { name: 'shared', minShareCount: 2 },
          ],
        },
      },
    },
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
  server: {
    proxy: { '/api': { target: process.env.MATINEE_URL ?? 'http://127.0.0.1:5770', ws: true } },
  },
}));
