// ESLint rules for what the files of src/ may import. docs/architecture.md gives the reasons.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { LRUCache } from 'lru-cache';
import ts from 'typescript';

/** Each layer may import those before it, unless `ONLY` names fewer. */
const LAYERS = [
  'base',
  'kube',
  'agent-api',
  'store',
  'query',
  'features',
  'graph',
  'access',
  'server',
  'offline',
  'agent',
  'app',
  'index.ts',
  'cli',
  'web',
];
const ONLY = {
  access: ['base', 'kube', 'store', 'query'],
  server: ['base', 'query', 'graph', 'access', 'types of store'],
  agent: ['base', 'kube', 'agent-api'],
  web: [],
};

/** Each feature may import those before it. One that is not listed may import them all, and none may import it. */
const FEATURES = ['cards', 'jobs', 'queues', 'topology', 'planning', 'health', 'telemetry', 'agents', 'mutations'];
/** These files join the features together, so within a feature only its resolvers and its index.ts may import them. */
const JOINING = ['features/context.ts', 'features/feature.ts', 'features/generated/resolvers.ts'];

const layerOf = (path) => path.split('/')[0];
const featureOf = (path) => /^features\/(?!generated\/)([^/]+)\//.exec(path)?.[1];
const isResolver = (path) => /^features\/(?!generated\/)[^/]+\/(.+\/)?resolvers(\.ts$|\/)/.test(path);

// Each check returns what is wrong with one import, or null. Paths are from src/.

function layerFault({ from, to, typesOnly }) {
  const [layer, target] = [layerOf(from), layerOf(to)];
  if (layer === target) return null;
  if (!LAYERS.includes(layer)) return `Add ${layer} to LAYERS in scripts/import-rules.js.`;
  const allowed = ONLY[layer] ?? LAYERS.slice(0, LAYERS.indexOf(layer));
  if (allowed.includes(target) || (typesOnly && allowed.includes(`types of ${target}`))) return null;
  return `${layer} may not import ${to}. It may import: ${allowed.join(', ') || 'no other folder'}.`;
}

function featureFault({ from, to }) {
  const [feature, target] = [featureOf(from), featureOf(to)];
  if (!feature || layerOf(to) !== 'features' || feature === target) return null;
  const allowed = FEATURES.includes(feature) ? FEATURES.slice(0, FEATURES.indexOf(feature)) : FEATURES;
  if (allowed.includes(target) || to === 'features/generated/schema.ts') return null;
  if (!JOINING.includes(to))
    return `${feature} may not import ${to}. It may import: ${allowed.join(', ') || 'no other feature'}.`;
  if (isResolver(from) || from === `features/${feature}/index.ts`) return null;
  return `Only a feature's resolvers and its index.ts may import ${to}.`;
}

function resolverFault({ from, to, typesOnly }) {
  if (!isResolver(from) || (typesOnly && to === 'store/change-log.ts')) return null;
  if (layerOf(to) !== 'store' && to !== 'features/cards/derive/cluster-index.ts') return null;
  return `A resolver may not import ${to}, which holds state that the caller's rights have not filtered.`;
}

/** The plugin, for the tree in the folder `root`. */
export function importRules(root) {
  /** The file that a relative import names. Null for a package. */
  function resolved(from, specifier) {
    if (!specifier.startsWith('.')) return null;
    const named = resolve(root, dirname(from), specifier);
    const stem = named.replace(/\.js$/, '');
    return fromRoot([`${stem}.ts`, `${stem}.tsx`].find(existsSync) ?? named);
  }
  const fromRoot = (path) => relative(root, path).replaceAll(sep, '/');

  // An editor keeps ESLint running while files change, so what was read of them expires.
  const imports = new LRUCache({
    max: 10_000,
    ttl: 10_000,
    memoMethod(path) {
      const file = resolve(root, path);
      if (!/\.tsx?$/.test(path) || !existsSync(file)) return [];
      const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
      return importedFiles.flatMap(({ fileName }) => resolved(path, fileName) ?? []);
    },
  });

  /** Searches breadth first, so that the shortest circle is named. */
  function circleFault({ from, to }) {
    const routes = new Map([[to, `${from} → ${to}`]]);
    for (const [path, route] of routes) {
      if (path === from) return `These files import each other in a circle: ${route}.`;
      for (const next of imports.memo(path)) if (!routes.has(next)) routes.set(next, `${route} → ${next}`);
    }
    return null;
  }

  const ruleOf = (faultOf) => ({
    meta: { type: 'problem', schema: [] },
    create: (context) => ({
      'ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration'(node) {
        const from = fromRoot(context.filename);
        const to = typeof node.source?.value === 'string' && resolved(from, node.source.value);
        const typesOnly = node.type === 'TSImportType' || (node.importKind ?? node.exportKind) === 'type';
        const message = to && faultOf({ from, to, typesOnly });
        if (message) context.report({ node, message });
      },
    }),
  });

  return {
    rules: {
      layers: ruleOf(layerFault),
      features: ruleOf(featureFault),
      resolvers: ruleOf(resolverFault),
      circles: ruleOf(circleFault),
    },
  };
}
