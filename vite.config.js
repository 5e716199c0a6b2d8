import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/web',
  base: './',
  logLevel: 'warn',
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The editor is large, and is served from the same machine or cluster.
    chunkSizeWarningLimit: 6000,
    reportCompressedSize: false,
    rolldownOptions: {
      // Libraries mark their modules "use client", which means nothing without server-side rendering.
      onLog: (level, log, print) => log.code === 'MODULE_LEVEL_DIRECTIVE' || print(level, log),
    },
  },
});
