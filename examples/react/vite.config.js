import { defineConfig } from 'vite';

// The page calls its own origin, and Vite passes that on, so the gateway needs no --cors-origin.
export default defineConfig({
  server: { proxy: { '/graphql': { target: process.env.GPUGRAPH_URL ?? 'http://127.0.0.1:4000', ws: true } } },
});
