import { z } from 'zod';

// Zod would otherwise try `new Function`, which the policy reports as a violation.
z.config({ jitless: true });

/** Lets a library add a `<style>` under the page's Content-Security-Policy. */
export const styleNonce =
  document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';
