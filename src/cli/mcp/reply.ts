// The one form of every tool's reply: how far to trust it, and then the answer or the error.
import type { z } from 'zod';
import type { Clock } from '../../base/clock.js';
import { messageOf } from '../../base/errors.js';
import { unlessAborted, withTimeout } from '../../base/timeout.js';
import type { Response } from '../../index.js';
import type { Connection } from '../connection.js';
import { askWhole } from '../responses.js';
import { withoutHiddenControls } from '../terminal.js';
import { CLUSTER_FACTS, type ClusterFacts } from '../top/document.js';
import { clusterGaps, outages } from '../top/warnings.js';
import { bounded } from './bounded.js';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly description: string;
  readonly inputSchema: Input;
  /** How to ask for less, which is said when an answer is cut. */
  readonly narrowing: string;
  /** It may add to `warnings`. Those of the graph's responses are added for it. */
  answer(connection: Connection, input: z.output<Input>, warnings: string[]): Promise<object>;
}

export interface Session {
  readonly connecting: Promise<Connection>;
  readonly standingWarnings: () => readonly string[];
  readonly clock: Clock;
}

/** What is unknown because the source did not answer is null. */
interface Trust {
  readonly staleClusters: readonly string[] | null;
  readonly staleFeatures: readonly { readonly cluster: string; readonly name: string }[] | null;
  readonly warnings: readonly string[];
}

type Outcome = { answer: object } | { error: string };

const MAX_ANSWER_LENGTH = 24_000;
const MAX_TRUST_LENGTH = 8_000;
const MAX_SENTENCE_LENGTH = 1_000;
/** Clients commonly give up after a minute, and would then show no cause. */
const PATIENCE_MS = 40_000;
const SLOW = `No answer came in ${PATIENCE_MS / 1000} s. A large cluster may still be being read, or a credential plugin may be waiting for a sign-in. Try again.`;
const UNKNOWN: Trust = { staleClusters: null, staleFeatures: null, warnings: [] };
const STATE = `query State($few: Int!) { clusters { ${CLUSTER_FACTS} } }`;

export async function replyTo(
  session: Session,
  tool: Tool,
  input: Record<string, unknown>,
): Promise<{ content: [{ type: 'text'; text: string }]; isError: boolean }> {
  const { clock } = session;
  const { trust, outcome } = await withTimeout(
    { clock, ms: PATIENCE_MS, timedOut: () => new Error(SLOW) },
    ({ signal }) => unlessAborted(call(session, tool, input), signal),
  ).catch((error: unknown) => ({ trust: UNKNOWN, outcome: failed(error) }));

  const answer = 'answer' in outcome ? bounded('answer', outcome.answer, MAX_ANSWER_LENGTH) : null;
  const error = 'error' in outcome ? outcome.error : `The answer is too large to send. ${tool.narrowing}`;
  const { value: shortTrust = UNKNOWN, notes = [] } = bounded('reply', trust, MAX_TRUST_LENGTH) ?? {};
  const cut = [...notes, ...(answer?.notes.length ? [...answer.notes, tool.narrowing] : [])];
  const reply = {
    at: new Date(clock.now()).toISOString(),
    ...shortTrust,
    ...(cut.length > 0 && { cut }),
    ...(answer ? { answer: answer.value } : { error }),
  };
  return { content: [{ type: 'text', text: withoutHiddenControls(JSON.stringify(reply)) }], isError: !answer };
}

/** The clusters' state is asked for at each call, and beside an error too: "not found" means little in a stale cluster. */
async function call(
  { connecting, standingWarnings }: Session,
  tool: Tool,
  input: Record<string, unknown>,
): Promise<{ trust: Trust; outcome: Outcome }> {
  const source = await connecting;
  const told: NonNullable<Response<unknown>['extensions']>[] = [];
  const connection: Connection = {
    async *run(request, until) {
      for await (const answer of source.run(request, until)) {
        told.push((answer.result as Response<unknown>).extensions ?? {});
        yield answer;
      }
    },
    close: () => source.close(),
  };

  const own: string[] = [];
  const outcome = await tool.answer(connection, input, own).then((answer) => ({ answer }), failed);
  const { clusters } = (await askWhole<{ clusters: ClusterFacts[] }>(connection, STATE, { few: 50 })).data;
  const staleClusters = [...new Set(told.flatMap((it) => it.staleClusters ?? []))];
  const features = told.flatMap((it) => it.staleFeatures ?? []);
  const staleFeatures = [...new Map(features.map((it) => [`${it.cluster}/${it.name}`, it])).values()];
  const warnings = [
    ...outages({ clusters, staleClusters, staleFeatures, errors: [] }),
    ...(clusters.some(({ simulated }) => simulated) ? ['The data is simulated.'] : []),
    ...standingWarnings(),
    ...clusters.filter(({ name }) => !staleClusters.includes(name)).flatMap(unseenIn),
    ...own,
    ...told.flatMap((it) => it.warnings ?? []),
    ...clusterGaps(clusters),
  ];
  const trust = {
    staleClusters,
    staleFeatures: staleFeatures.map(({ cluster, name }) => ({ cluster, name })),
    warnings: [...new Set(warnings)].map(shortened),
  };
  return { trust, outcome };
}

function unseenIn({ name, access }: ClusterFacts): string[] {
  return [
    ...(access.seesNodes ? [] : [`Nodes, cards and their totals are left out in ${name}, for want of a right.`]),
    ...(access.seesAllPods ? [] : [`Only some namespaces' pods and jobs are shown in ${name}, for want of a right.`]),
  ];
}

function failed(error: unknown): Outcome {
  return { error: shortened(messageOf(error)) };
}

function shortened(sentence: string): string {
  return sentence.length > MAX_SENTENCE_LENGTH ? `${sentence.slice(0, MAX_SENTENCE_LENGTH)}…` : sentence;
}
