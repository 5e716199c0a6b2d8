import { spellingOf } from '../../features/cards/model/family.js';
import type { Device, GpuFit, GpuQuota } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import type { FamilyFit, FreeUnits } from '../../features/planning/answers.js';
import type { Reason } from '../../features/planning/demand.js';
import { ROOM_PLAN, roomPlanLines, type RoomPlan } from '../room-plan.js';
import { amount, counted, gibibytes, type Cell } from '../top/cells.js';
import { paragraphs, table, text } from '../plain-report.js';
import type { FitOptions } from './values.js';

interface NodeName {
  readonly name: string;
  readonly cluster: { readonly name: string };
}

type FreeCard = Selected<Device, 'index' | 'uuid' | 'model'> & { readonly free: { memoryMiB: number | null } | null };

/** What `FIT_SELECTION` gives. */
export interface FitAnswer
  extends
    Selected<GpuFit, 'copies' | 'nodeCount' | 'explanation' | 'unchecked'>,
    Selected<GpuFit, 'fits' | 'podsWithRoom' | 'quotaHolder' | 'quotaNeeded'> {
  readonly quota: Selected<GpuQuota, 'resource' | 'flavor' | 'nominal' | 'limit' | 'used' | 'available'> | null;
  readonly domains: readonly {
    readonly copies: number;
    readonly domain: { cluster: { name: string }; path: string[]; capacity: { cards: number; emptyCards: number } };
  }[];
  readonly makeRoom: RoomPlan | null;
  readonly candidates: readonly {
    readonly copies: number;
    readonly node: NodeName & { readonly devices: readonly { readonly model: string | null }[] };
    readonly devices: readonly FreeCard[];
    readonly units: readonly FreeUnits[];
  }[];
  readonly families: readonly FamilyFit[];
  readonly obstacles: readonly {
    readonly reason: Reason;
    readonly nodeCount: number;
    readonly nodes: readonly NodeName[];
  }[];
}

export interface FitData {
  readonly fit: FitAnswer;
  readonly clusters: readonly { readonly simulated: boolean }[];
}

export const FIT_SELECTION = `{
  copies nodeCount explanation unchecked
  candidates(first: $first) {
    copies node { name cluster { name } devices { model } } devices { index uuid model free { memoryMiB } }
    units { resource free model family profile memoryMiB }
  }
  families { family nodeCount copies }
  obstacles { reason nodeCount nodes(first: 3) { name cluster { name } } }
  fits podsWithRoom quotaHolder quotaNeeded quota { resource flavor nominal limit used available }
  domains(first: $first) { copies domain { cluster { name } path capacity { cards emptyCards } } }
  ... @include(if: $withMoves) { ${ROOM_PLAN} }
}`;

const OBSTACLES: Readonly<Record<Reason, string>> = {
  NODE_NOT_READY: 'not ready',
  NODE_CORDONED: 'cordoned',
  NODE_SELECTOR: 'labels do not match',
  TAINT: 'taint not tolerated',
  CARD_MODEL: 'no cards of that kind',
  TOO_FEW_CARDS: 'too few cards',
  CARD_UNHEALTHY: 'cards unhealthy or cordoned',
  CARD_SLOTS: 'no free slot',
  CARD_MEMORY: 'too little card memory',
  CARD_CORES: 'too little card compute',
  CARD_IN_USE: 'cards in use',
  HOST_CPU: 'too little CPU',
  HOST_MEMORY: 'too little host memory',
  HOST_PODS: 'at its limit of pods',
  HOST_RESOURCE: 'too little of another resource',
};

/** `asked` is a sentence on what the `pods` are. */
export function reportLines(asked: string, pods: number, answer: FitAnswer): string[] {
  const { nodeCount, unchecked, candidates } = answer;
  const unlisted = nodeCount - candidates.length;
  return paragraphs([
    text(asked, verdictOf(pods, answer)),
    quotaLines(answer),
    domainLines(answer),
    roomPlanLines(answer.makeRoom),
    familyLines(answer),
    [...candidateLines(answer), ...(unlisted > 0 ? [`and ${unlisted} more (see --limit)`] : [])],
    obstacleLines(answer),
    text(...unchecked.map((note) => `Not evaluated: ${note}.`)),
  ]);
}

function verdictOf(pods: number, { fits, copies, nodeCount, explanation, quota }: FitAnswer): string {
  if (!fits) return `${nodeCount > 0 ? 'It does not fit.' : 'It fits nowhere.'} ${explanation ?? ''}`;
  if (pods > 1) return `All ${pods} pods fit${quota ? ', within quota' : ''}.`;
  const room = `with room for ${counted(copies, 'copy', 'copies')} in all`;
  return `It fits on ${counted(nodeCount, 'node')}, ${room}${quota ? ', and one is within quota' : ''}.`;
}

function quotaLines({ quota, quotaHolder, quotaNeeded }: FitAnswer): string[] {
  const figure = (value: number | null): Cell =>
    /^(memory|ephemeral-storage|hugepages-)/.test(quota?.resource ?? '')
      ? amount(value && value / 2 ** 30, 'Gi', 1)
      : amount(value, '', 2);
  return table(quota ? [quota] : [], [
    { title: 'TIGHTEST QUOTA', cell: () => quotaHolder },
    { title: 'RESOURCE', cell: ({ resource }) => resource },
    { title: 'FLAVOR', rank: 1, cell: ({ flavor }) => flavor },
    { title: 'USED', alignRight: true, cell: ({ used }) => figure(used) },
    { title: 'QUOTA', alignRight: true, rank: 1, cell: ({ nominal }) => figure(nominal) },
    { title: 'LIMIT', alignRight: true, rank: 1, cell: ({ limit }) => figure(limit) },
    { title: 'LEFT', alignRight: true, cell: ({ available }) => figure(available) },
    { title: 'NEEDED', alignRight: true, cell: () => figure(quotaNeeded) },
  ]);
}

function domainLines({ domains }: FitAnswer): string[] {
  return table(domains, [
    { title: 'CLUSTER', cell: ({ domain }) => domain.cluster.name },
    { title: 'DOMAIN', cell: ({ domain }) => domain.path.join(' / ') },
    { title: 'ROOM FOR', alignRight: true, cell: ({ copies }) => counted(copies, 'pod') },
    {
      title: 'EMPTY CARDS',
      alignRight: true,
      cell: ({ domain: { capacity } }) => `${capacity.emptyCards}/${capacity.cards}`,
    },
  ]);
}

/** The clauses on where pods must stay, and what they are held to. */
export function boundsOf({
  within,
  namespace,
  queue,
}: Partial<Record<'within' | 'namespace' | 'queue', string | null>>): string {
  const clauses = [
    within && `in one domain of ${within}`,
    namespace && `in namespace ${namespace}`,
    queue && `in queue ${queue}`,
  ];
  return clauses.map((clause) => (clause ? `, ${clause}` : '')).join('');
}

export function requestLine(options: FitOptions, models: readonly string[] | undefined): string {
  const { cards, memory, cores, family, pods = 1, resource = [] } = options;
  const share = `${memory ? `${memory.mib} MiB` : 'all the memory'}${cores ? ` and ${cores}% of the compute` : ''}`;
  const what =
    (memory ?? cores)
      ? `${share} on ${cards === 1 ? '' : 'each of '}${counted(cards, 'card')}`
      : counted(cards, 'whole card');
  const distinct = models && [...new Map(models.map((model) => [spellingOf(model), model])).values()];
  const kinds = [family, distinct].flatMap((names) => names?.join(' or ') ?? []);
  const others = resource.map((it) => ` and ${it.quantity} of ${it.resource}`).join('');
  const each = `${what}${kinds.length > 0 ? ` (${kinds.join('; ')})` : ''}${others}`;
  return `Asking for ${pods > 1 ? `${pods} pods, each with ` : ''}${each}${boundsOf(options)}.`;
}

const listOf = (items: (string | number | null)[]): Cell => items.filter((item) => item !== null).join(', ') || null;

/** The tightest nodes may all be of one family, so a choice among several is shown first. */
function familyLines({ families }: FitAnswer): string[] {
  if (families.length < 2) return [];
  return table(families, [
    { title: 'FAMILY', cell: ({ family }) => family },
    { title: 'NODES', alignRight: true, cell: ({ nodeCount }) => String(nodeCount) },
    { title: 'COPIES', alignRight: true, cell: ({ copies }) => String(copies) },
  ]);
}

function candidateLines({ candidates }: FitAnswer): string[] {
  return table(candidates, [
    { title: 'CLUSTER', cell: ({ node }) => node.cluster.name },
    { title: 'NODE', cell: ({ node }) => node.name },
    { title: 'COPIES', alignRight: true, cell: ({ copies }) => String(copies) },
    {
      title: 'MODEL',
      cell({ node, devices, units }) {
        const offered = [...devices, ...units];
        return listOf([...new Set((offered.length > 0 ? offered : node.devices).map(({ model }) => model))]);
      },
    },
    {
      title: 'CARDS',
      cell: ({ devices, units }) =>
        listOf([
          ...devices.map(({ index, uuid }) => index ?? uuid),
          ...units.map(({ free, profile }) => `${free} ${profile === null ? '' : `× ${profile} `}free`),
        ]),
    },
    {
      title: 'FREE GiB',
      cell: ({ devices, units }) =>
        listOf([
          ...devices.map(({ free }) => gibibytes(free?.memoryMiB ?? null)),
          ...units.map(({ free, memoryMiB }) => memoryMiB && `${gibibytes(memoryMiB) ?? ''}${free > 1 ? ' each' : ''}`),
        ]),
    },
  ]);
}

function obstacleLines({ obstacles }: FitAnswer): string[] {
  const nameOf = ({ cluster, name }: NodeName): string => `${cluster.name}/${name}`;
  return table(obstacles, [
    { title: 'IN THE WAY', cell: ({ reason }) => OBSTACLES[reason] },
    { title: 'NODES', alignRight: true, cell: ({ nodeCount }) => String(nodeCount) },
    {
      title: 'SUCH AS',
      cell: ({ nodes, nodeCount }) => listOf([...nodes.map(nameOf), nodeCount > nodes.length ? '…' : null]),
    },
  ]);
}
