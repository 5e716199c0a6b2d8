import { InputError, quote } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { instantOf } from '../../kube/objects.js';
import type { Snapshot } from './objects.js';

/** Raise the version only with a migration in `readHeader`: a file once written must open in every later release. */
const FORMAT_VERSION = 1;

/** A Kubernetes `List`, one item to a line, with a header of our own under `gpugraph`. */
export function* snapshotLines(snapshot: Snapshot): Generator<string> {
  const { takenAt, ...facts } = snapshot.facts;
  const empty = snapshot.kinds.filter((kind) => snapshot.listed.has(kind.id) && snapshot.count(kind) === 0);
  const header = {
    formatVersion: FORMAT_VERSION,
    takenAt: takenAt && new Date(takenAt).toISOString(),
    ...facts,
    ...(empty.length > 0 && { emptyKinds: empty.map(({ id }) => id) }),
  };
  yield `{"apiVersion":"v1","kind":"List","gpugraph":${JSON.stringify(header)},"items":[`;
  let separator = '\n';
  for (const text of snapshot.allTexts()) {
    yield separator + text;
    separator = ',\n';
  }
  yield '\n]}\n';
}

/** Adds a file's header to the facts. Of several files, the oldest gives the time. */
export function readHeader(header: unknown, { facts, listed }: Snapshot): void {
  const { formatVersion, takenAt, kubernetesVersion, simulated, problems, emptyKinds } = isRecord(header) ? header : {};
  if (formatVersion !== FORMAT_VERSION) {
    throw new InputError(
      `its format version is ${quote(formatVersion)}, and this gpugraph reads up to ${FORMAT_VERSION}. Upgrade gpugraph`,
    );
  }
  const instant = typeof takenAt === 'string' ? instantOf(takenAt) : null;
  if (instant !== null) facts.takenAt = Math.min(instant, facts.takenAt ?? instant);
  if (typeof kubernetesVersion === 'string') facts.kubernetesVersion = kubernetesVersion;
  for (const id of Array.isArray(emptyKinds) ? emptyKinds : []) listed.add(String(id));
  facts.simulated ||= simulated === true;
  for (const { kind, namespace, name, message } of Array.isArray(problems) ? problems.filter(isRecord) : []) {
    facts.problems.push({
      kind: String(kind),
      namespace: typeof namespace === 'string' ? namespace : null,
      name: String(name),
      message: String(message),
    });
  }
}
