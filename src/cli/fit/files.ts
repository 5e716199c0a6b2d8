// `gpugraph fit -f`: judges each job of a file by itself.
import { loadConfig, type Invocation } from '../../app/config.js';
import { InputError } from '../../base/errors.js';
import type { Response } from '../../index.js';
import { connect, defaultNamespace } from '../connect.js';
import type { Connection } from '../connection.js';
import { Messages } from '../messages.js';
import { paragraphs, table, text } from '../plain-report.js';
import { roomPlanLines } from '../room-plan.js';
import { EXIT, printMessage, printResult, type ExitCode } from '../terminal.js';
import { counted } from '../top/cells.js';
import { askFit } from './ask.js';
import { readManifests, type Manifest } from './manifest.js';
import { boundsOf, FIT_SELECTION, reportLines, type FitAnswer, type FitData } from './report.js';
import { needsOf, type FitOptions } from './values.js';

const FIT = `query FitPodSets($request: PodSetsRequest!, $first: Int!, $withMoves: Boolean!) { fit: fitPodSets(request: $request) ${FIT_SELECTION} clusters { simulated } }`;

/** It has either an answer or an error. */
interface Judged {
  readonly manifest: Manifest;
  readonly answer?: FitAnswer;
  readonly error?: string;
  readonly response?: Response<FitData>;
}

/** A manifest that cannot be judged does not keep the others from it, and makes the exit code that of bad usage. */
export async function fitFile(path: string, options: FitOptions, invocation: Invocation): Promise<ExitCode> {
  const config = await loadConfig(invocation);
  if (path === '-' && config.snapshots?.includes('-'))
    throw new InputError('Standard input cannot hold both the manifest and a snapshot.');
  const { manifests, skipped } = await readManifests(path, {
    ...options,
    defaultNamespace: await defaultNamespace(config, invocation),
  });
  if (skipped.length > 0) printMessage(`Skipped, as kinds with no known pod template: ${skipped.join(', ')}.`);
  const requests = manifests.flatMap(({ request }) =>
    typeof request === 'string' ? [] : [request, ...request.podSets],
  );

  const messages = new Messages();
  const connection = await connect(config, invocation, { needs: needsOf(requests), onNotice: messages.notice });
  try {
    const all: Judged[] = [];
    for (const manifest of manifests) all.push(await judge(connection, manifest, options.limit));
    const { data, extensions } = all.findLast(({ response }) => response)?.response ?? {};
    const staleness = messages.reportOn(extensions, options.cluster);
    if (!config.demo && data?.clusters.some(({ simulated }) => simulated)) printMessage('The data is simulated.');
    for (const { manifest, error } of all) if (error !== undefined) printMessage(`${nameOf(manifest)}: ${error}`);
    const lines =
      options.output === 'json' ? [JSON.stringify({ items: all.map(itemOf), ...staleness }, null, 2)] : linesOf(all);
    if (lines.length > 0) await printResult(lines.join('\n'));
    return all.every(({ answer }) => answer) ? EXIT.success : EXIT.usage;
  } finally {
    await connection.close();
  }
}

async function judge(connection: Connection, manifest: Manifest, first: number): Promise<Judged> {
  const { request, unchecked } = manifest;
  if (typeof request === 'string') return { manifest, error: request };
  try {
    const response = await askFit(connection, FIT, { request, first });
    const { fit } = response.data;
    return { manifest, response, answer: { ...fit, unchecked: [...fit.unchecked, ...unchecked] } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const partAt = (_: string, at: string): string => `The template of ${manifest.parts[Number(at)]?.name ?? ''}`;
    return { manifest, error: error.message.replace(/"podSets\[(\d+)\]\.template"/, partAt) };
  }
}

const nameOf = ({ kind, name }: Manifest): string => (name === null ? kind : `${kind} ${name}`);
const podsOf = ({ parts }: Manifest): number => parts.reduce((sum, { count }) => sum + count, 0);
const boundsIn = ({ request }: Manifest): Parameters<typeof boundsOf>[0] =>
  typeof request === 'string' ? {} : request;

function itemOf({ manifest, answer, error = null }: Omit<Judged, 'error'> & { error?: string | null }): object {
  const { namespace = null, queue = null } = boundsIn(manifest);
  const { kind, name, parts } = manifest;
  return { kind, namespace, name, queue, pods: podsOf(manifest), podSets: parts, error, fits: null, ...answer };
}

function linesOf(all: readonly Judged[]): string[] {
  const [only] = all;
  if (only && all.length === 1)
    return only.answer ? reportLines(askedBy(only.manifest), podsOf(only.manifest), only.answer) : [];
  const notes = new Set(all.flatMap(({ answer }) => answer?.unchecked ?? []));
  return paragraphs([
    table(all, [
      { title: 'KIND', cell: ({ manifest }) => manifest.kind },
      { title: 'NAMESPACE', rank: 1, cell: ({ manifest }) => boundsIn(manifest).namespace ?? null },
      { title: 'NAME', cell: ({ manifest }) => manifest.name },
      { title: 'PODS', alignRight: true, cell: ({ manifest, answer }) => (answer ? String(podsOf(manifest)) : null) },
      { title: 'FITS', cell: ({ answer }) => (answer ? (answer.fits ? 'yes' : 'no') : null) },
      { title: 'WHY NOT', rank: 1, cell: ({ answer }) => answer?.explanation ?? null },
    ]),
    ...all.map(({ manifest, answer }) =>
      answer?.makeRoom ? [...text(`${nameOf(manifest)}:`), ...roomPlanLines(answer.makeRoom)] : [],
    ),
    text(
      'Each is judged by itself, as if the others were not submitted.',
      ...[...notes].map((note) => `Not evaluated: ${note}.`),
    ),
  ]);
}

function askedBy(manifest: Manifest): string {
  const { parts, request } = manifest;
  const counts = new Map<string, number>();
  for (const { name, count } of parts) counts.set(name, (counts.get(name) ?? 0) + count);
  const roles = counts.size > 1 ? ` (${[...counts].map(([name, count]) => `${count} ${name}`).join(', ')})` : '';
  const levels = new Set(typeof request === 'string' ? [] : request.podSets.flatMap(({ within }) => within ?? []));
  const ofSets =
    levels.size > 0 ? `, ${parts.length > 1 ? 'with sets ' : ''}in one domain of ${[...levels].join(' or ')}` : '';
  return `${nameOf(manifest)} asks for ${counted(podsOf(manifest), 'pod')}${roles}${ofSets}${boundsOf(boundsIn(manifest))}.`;
}
