import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { InputError, quote } from '../kube/errors.js';
import { isRecord } from '../kube/objects.js';
import { isLabelKey, isLabelValue, parseSelector } from '../kube/selector.js';
import { VENDORS, type Vendor } from '../model/device.js';

// Values arrive as YAML, as environment variables and as flags, so each type also takes its spelling as text.

/** A mapping that names each unknown key, and the nearest one that it knows. */
function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<Partial<z.output<z.ZodObject<Shape>>>> {
  const known = Object.keys(shape);
  const nearest = (key: string): string => {
    const folded = known.map((name) => name.toLowerCase());
    return known[folded.indexOf(closest(key.toLowerCase().replace(/[-_]/g, ''), folded))] ?? '';
  };
  const error: z.core.$ZodErrorMap = (issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `has the unknown key ${quote(key)} (the nearest is "${nearest(key)}")`).join(', and ')
      : 'must be a mapping of keys to values';
  return z.strictObject(shape, { error }).partial() as z.ZodType<Partial<z.output<z.ZodObject<Shape>>>>;
}

/** Vendors are named as in the schema, in any letter case. */
function perVendor<Value extends z.ZodType>(value: Value): z.ZodType<Partial<Record<Vendor, z.output<Value>>>> {
  const shape = Object.fromEntries(VENDORS.map((vendor) => [vendor, value]));
  const upperCased = (input: unknown): unknown =>
    isRecord(input)
      ? Object.fromEntries(Object.entries(input).map(([key, entry]) => [key.toUpperCase(), entry]))
      : input;
  return z.preprocess(upperCased, mapping(shape));
}

/** One value stands for a list of one. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((input) => (Array.isArray(input) ? (input as unknown[]) : [input]), z.array(item));
}

function integer(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const error = `must be a whole number ${max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`}`;
  const fromText = (input: unknown): unknown =>
    typeof input === 'string' && /^\s*\d+\s*$/.test(input) ? Number(input) : input;
  return z.preprocess(fromText, z.int({ error }).min(min, { error }).max(max, { error }));
}

function oneOf<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return text.toLowerCase().pipe(z.enum(values, { error: `must be one of: ${values.join(', ')}` }));
}

/** Text that `parse` turns into a value, or refuses by giving null or throwing an `InputError`. */
function parsed<T>(expected: string, parse: (input: string) => T | null): z.ZodType<T> {
  return z.string({ error: `must be ${expected}` }).transform((input, context) => {
    try {
      const value = parse(input.trim());
      if (value !== null) return value;
      context.addIssue(`must be ${expected}, and is ${quote(input)}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue(`must be ${expected}. ${error.message.replace(/\.$/, '')}`);
    }
    return z.NEVER;
  });
}

const text = z.string({ error: 'must be text' }).trim().min(1, { error: 'must not be empty' });
const boolean = z.preprocess(
  (input) => (typeof input === 'boolean' || typeof input === 'number' ? String(input) : input),
  z.stringbool({ error: 'must be true or false' }),
);

const basePath = parsed('a path such as /gpu', (input) => {
  const segments = input.split('/').filter((segment) => segment !== '');
  return segments.every((segment) => /^[\w~-][\w.~-]*$/.test(segment))
    ? segments.map((segment) => `/${segment}`).join('')
    : null;
});

const origin = parsed('an origin such as https://dashboard.example.com, or *', (input) => {
  if (input === '*') return input;
  const url = /^https?:\/\//i.test(input) && URL.canParse(input) ? new URL(input) : null;
  return url?.pathname === '/' ? url.origin : null;
});

const hostName = parsed(
  'a host name such as gpugraph.example.com',
  (input) => /^([\w.-]+)(:\d+)?$/.exec(input)?.[1]?.toLowerCase() ?? null,
);

/** A password in a URL would end up in logs, so it is refused without being repeated. */
function url(schemes: string, pattern: RegExp): z.ZodType<string> {
  return parsed(`${schemes} URL`, (input) => {
    if (/^\w+:\/\/[^/]*@/.test(input)) throw new InputError('It must not hold a user name or password');
    return pattern.test(input) && URL.canParse(input) ? input : null;
  });
}

const httpUrl = url('an http or https', /^https?:\/\//i);

const headers = z
  .record(
    z.string().regex(/^[\w-]+$/),
    z.coerce.string().regex(/^[ -~]*$/, { error: 'must be printable ASCII on one line' }),
    { error: 'must map header names to values' },
  )
  .transform((entries) =>
    Object.fromEntries(Object.entries(entries).map(([name, value]) => [name.toLowerCase(), value])),
  );

const subgraph = mapping({
  url: httpUrl,
  subscriptionUrl: url('a ws or wss', /^wss?:\/\//i),
  headers,
  tokenFile: text,
  userHeader: parsed('a header name such as x-user', (input) => (/^[\w-]+$/.test(input) ? input.toLowerCase() : null)),
  timeoutMs: integer(1, 600_000),
  maxResponseBytes: integer(1024, 2 ** 28),
});

/** A mapping from names to URLs or settings, or as flags give them, a list of `NAME=URL`. */
function byName(input: unknown): unknown {
  const entries = isRecord(input)
    ? Object.entries(input)
    : [input]
        .flat()
        .map((entry) => (typeof entry === 'string' ? (/^\s*([\w-]+)\s*=(.*)$/.exec(entry)?.slice(1) ?? ['']) : ['']));
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? { url: value } : (value ?? {})]),
  );
}

const subgraphs = z.preprocess(
  byName,
  z.record(z.string().regex(/^(?!gpugraph$)[a-z][\w-]*$/i), subgraph, {
    error: 'must be NAME=URL, with a name such as cost that is not gpugraph',
  }),
);

const label = parsed('a label such as gpu=on', (input) => {
  const [key = '', value, ...rest] = input.split('=').map((part) => part.trim());
  return value !== undefined && rest.length === 0 && isLabelKey(key) && isLabelValue(value) ? { key, value } : null;
});

const labelKey = parsed('a label key such as tpi-id', (input) => (isLabelKey(input) ? input : null));
const resourceName = parsed('a resource name such as example.com/gpu', (input) =>
  input.includes('/') && isLabelKey(input) ? input : null,
);

/** Every key of the configuration file. docs/configuration.md describes them. */
export const configSchema = mapping({
  kubeconfig: text,
  contexts: listOf(text),
  allContexts: boolean,
  snapshots: listOf(text),
  demo: boolean,
  demoSeed: integer(0, 2 ** 32 - 1),
  url: httpUrl,

  host: text,
  port: integer(0, 65_535),
  metricsPort: integer(0, 65_535),
  shutdownDelayMs: integer(0, 600_000),
  watchSeconds: integer(2, 3_600),
  basePath,
  tlsCert: text,
  tlsKey: text,
  auth: oneOf(['none', 'kubernetes']),
  homeCluster: text,
  clusters: z.record(text, mapping({ trustHomeIdentities: boolean }), {
    error: 'must map cluster names to their settings',
  }),
  nodeAccess: oneOf(['list-nodes', 'authenticated']),
  accessCacheMs: integer(0, 300_000),
  accessRecheckMs: integer(100, 3_600_000),
  allowMutations: boolean,
  allowedHosts: listOf(hostName),
  corsOrigins: listOf(origin),
  logLevel: oneOf(['debug', 'info', 'warn', 'error', 'silent']),

  subgraphs,
  subgraphPollMs: integer(10, 86_400_000),

  nodeSelectors: perVendor(parsed('a label selector', parseSelector)),
  resourceNames: perVendor(listOf(resourceName)),
  joinLabel: label,
  knownNodes: listOf(text),
  taskLabel: labelKey,

  limits: mapping({
    bodyBytes: integer(1024),
    documentLength: integer(1),
    tokens: integer(1),
    depth: integer(1),
    fields: integer(1),
    pageSize: integer(1),
    cost: integer(1),
    sockets: integer(1),
    subscriptions: integer(1),
    operationsPerSocket: integer(1),
    changeLog: integer(1, 10_000_000),
  }),
});

/** What was asked for. Defaults are applied where each value is used. */
export type Config = z.output<typeof configSchema>;
