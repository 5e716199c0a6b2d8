import { NODES, PODS } from '../../kube/cluster-api.js';
import { CLAIMS, SLICES } from '../../kube/discovery.js';
import { InputError, quote } from '../../kube/errors.js';
import { isRecord } from '../../kube/objects.js';
import { decodeText, openBytes, reading } from '../../kube/text-file.js';
import { parseYaml } from '../../kube/yaml.js';
import { Collector, TABLE_OUTPUT } from './collector.js';
import { JsonSplitter } from './json-splitter.js';
import { Snapshot, type Trim } from './objects.js';

/** YAML is parsed whole, in about eight times its size of memory. JSON is streamed, and has no such limit. */
export const MAX_YAML_MIB = 128;
const WHAT = 'the snapshot';
const NOTHING_USEFUL = 'it holds no node or pod. Make one with: kubectl get nodes,pods -A -o json';
/** What kubectl prints on standard error, which `2>&1` puts in the file. */
const KUBECTL_CHATTER = /^(Warning: |No resources found|[IWE]\d{4} \d\d:).*$/gm;

/** Reads files, or `-` for standard input, into one snapshot. Where two name the same object, the later wins. */
export async function readSnapshot(paths: readonly string[], trim: Trim, open = openBytes): Promise<Snapshot> {
  const snapshot = new Snapshot(trim);
  const collectors: Collector[] = [];
  for (const [position, path] of paths.entries()) {
    await reading(WHAT, path, async () => {
      const collector = new Collector(snapshot);
      collectors.push(collector);
      await readValues(decodeText(open(path)), collector);
      // A file of DRA objects alone is welcome beside one with the nodes.
      const last = position === paths.length - 1;
      if (collector.counts.size === 0 || (last && snapshot.count(NODES) + snapshot.count(PODS) === 0))
        throw new InputError(NOTHING_USEFUL);
    });
  }
  // What `gpugraph snapshot` wrote has its own account of what is missing.
  if (snapshot.facts.takenAt === null && collectors.some(({ usesClaims }) => usesClaims)) requireAllOfDra(snapshot);
  return snapshot;
}

/** Cards whose claims were not saved would look free. */
function requireAllOfDra(snapshot: Snapshot): void {
  if (snapshot.count(SLICES) > 0 && snapshot.count(CLAIMS) > 0) return;
  snapshot.drop(SLICES);
  snapshot.drop(CLAIMS);
  const message =
    'Pods use DRA claims, so any cards under DRA are left out. Save with: kubectl get nodes,pods,resourceslices,resourceclaims -A -o json';
  snapshot.facts.problems.push({ kind: 'APIResource', namespace: null, name: 'resource.k8s.io', message });
}

/** Streams JSON values for as long as that is what the text holds, and takes the rest for YAML. */
async function readValues(pieces: AsyncIterable<string>, collector: Collector): Promise<void> {
  const splitter = new JsonSplitter(collector);
  let rest: string | null = null;
  for await (const piece of pieces) {
    rest = rest === null ? afterChatter(splitter, splitter.push(piece)) : rest + piece;
    if (rest !== null && rest.length > MAX_YAML_MIB * 2 ** 20) {
      throw new InputError(`it is YAML of more than ${MAX_YAML_MIB} MiB. Save it with -o json, which has no limit`);
    }
  }
  splitter.end();
  if (rest !== null) readYaml(rest, splitter.line, collector);
}

function afterChatter(splitter: JsonSplitter, rest: string | null): string | null {
  const skipped = rest && /^(?:(?:Warning: |No resources found|[IWE]\d{4} \d\d:).*\r?\n\s*)+(?=[{[])/.exec(rest)?.[0];
  if (!rest || !skipped) return rest;
  return afterChatter(splitter, splitter.push(skipped.replace(/[^\n]/g, '') + rest.slice(skipped.length)));
}

function readYaml(source: string, firstLine: number, collector: Collector): void {
  const text = source.replace(/^\ufeff/gm, '').replace(KUBECTL_CHATTER, '');
  if (/^\s*(NAMESPACE|NAME)\s+[A-Z]/.test(text)) throw new InputError(TABLE_OUTPUT);
  if (/^\s*Name: +\S+\r?\n(Roles|Namespace): /.test(text))
    throw new InputError('it is the output of kubectl describe. Use kubectl get -o json');
  const failure = /^(error: |Error from server|Unable to connect|The connection to the server).*/m.exec(text)?.[0];
  if (failure !== undefined) throw new InputError(`it holds an error from kubectl: ${quote(failure, 200)}`);
  if (text.includes('\0')) throw new InputError('it is not JSON or YAML text. If it is compressed, unpack it first');
  for (const part of appendedOutputs(text)) {
    for (const document of parseYaml(part.text, firstLine + part.line)) {
      checkWhole(document);
      collector.onValue(document);
    }
  }
}

/** YAML that is cut short is usually still YAML, but kubectl writes `apiVersion` first and a list's kind after its items. */
function checkWhole(document: unknown): void {
  if (!isRecord(document)) return;
  const { apiVersion, kind = null } = document;
  const unfinished = kind === null || (typeof kind === 'string' && kind !== 'List' && 'List'.startsWith(kind));
  if (apiVersion !== undefined && unfinished && !('spec' in document))
    throw new InputError('it is cut off: a list ends before its "kind: List" line');
}

/** Outputs that were appended have no `---` between them. One begins where a top-level key comes round again. */
function* appendedOutputs(text: string): Generator<{ text: string; line: number }> {
  const keys = new Set<string>();
  let [start, line] = [0, 0];
  for (const { 0: mark, 1: key, index } of text.matchAll(/^(?:(\w+):(?=\s)|---|\{(?=\s*"))/gm)) {
    if (key === undefined ? mark === '{' : keys.has(key)) {
      const part = text.slice(start, index);
      yield { text: part, line };
      [start, line] = [index, line + part.split('\n').length - 1];
      keys.clear();
    }
    if (key === undefined) keys.clear();
    else keys.add(key);
  }
  yield { text: text.slice(start), line };
}
