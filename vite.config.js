import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const page = (name) => fileURLToPath(new URL(`src/web/${name}.html`, import.meta.url));

// `--mode dashboard` rebuilds the dashboard alone, and leaves GraphiQL's files, which take far longer, as they are.
export default defineConfig(({ mode }) => ({
  root: 'src/web',
  base: './',
  logLevel: 'warn',
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: mode !== 'dashboard',
    // The editor is large, and is served from the same machine or cluster.
    chunkSizeWarningLimit: 6000,
    reportCompressedSize: false,
    rolldownOptions: {
      input: { dashboard: page('index'), ...(mode !== 'dashboard' && { graphiql: page('graphiql') }) },
      // Libraries mark their modules "use client", which means nothing without server-side rendering.
      onLog: (level, log, print) => log.code === 'MODULE_LEVEL_DIRECTIVE' || print(level, log),
    },
  },
}));
