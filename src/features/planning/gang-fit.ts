// Whether pods that must start together have room, from the fit of one pod of each set.
import { NONE } from '../../base/values.js';
import { COSTS } from '../../query/budget.js';
import { sharedWork, ready, type Work } from '../../query/work.js';
import { topologyDomain } from '../topology/model.js';
import type { DomainFit, Fit, RoomAnswer } from './answers.js';
import type { Demand, FitContext } from './demand.js';
import { domainsOf, NO_DOMAIN, type Levels } from './domain-rows.js';
import { explainSet, explainShortage, hostLackIn } from './explain-gang.js';
import { MAX_INT, type PodFit } from './fit.js';
import { podsIn, type GangDemand, type SetDemand } from './gang-demand.js';
import { byFitOf, GangRoom, type Choice, type Layout, type Packing, type Prospect, type SetRoom } from './gang-room.js';
import { GPU_NODE, type NodeTable } from './node-table.js';

/** The nodes on which a gang is tried. */
export interface Site {
  readonly table: NodeTable;
  readonly context: FitContext;
  fitOf(demand: Demand): Work<PodFit>;
  levelsOf(key: string): Levels;
  planRoom(gang: Layout): Work<RoomAnswer>;
}

const OTHER_PACKINGS = 'other ways to pack its sets of pods on the nodes';
const SCHEDULERS_PACKING = 'whether the scheduler keeps one set of its pods out of the room that another needs';

const noDomains = (): Work<readonly DomainFit[]> => ready(NONE);
const noPlan = (): Work<null> => ready(null);

export function* gangFitOf(gang: GangDemand, site: Site): Work<Fit> {
  const { sets, within } = gang;
  const podFits: PodFit[] = [];
  for (const { demand } of sets) podFits.push(yield* site.fitOf(demand));
  const pods = podsIn(sets);
  if (pods === 1 && within === null) return loneFitOf(gang, podFits[0] as PodFit, site);

  const layout = yield* layoutOf(gang, podFits, site);
  const room = new GangRoom(layout.sets, site.table, site.context);
  const prospects = yield* room.prospects(layout.choice);
  const best = yield* room.best(prospects);
  const { pods: podsWithRoom = 0, shortCards = sets.reduce((sum, set) => sum + set.count * set.cards, 0) } = best ?? {};
  const fits = podsWithRoom === pods;
  const levels = [...new Set([within, ...sets.map((set) => set.within)])].filter((level) => level !== null);
  const anywhere = fits || levels.length === 0 ? podsWithRoom : yield* roomAnywhere(layout, site);
  const hostLack = best && !fits ? hostLackIn(best, layout.sets, site.table, site.context) : null;
  const doubts = [
    ...(!fits && prospects[0]?.pods === pods ? [OTHER_PACKINGS] : []),
    ...(fits && best && room.canCrowdItself(best.domain) ? [SCHEDULERS_PACKING] : []),
  ];
  const lead = Math.max(
    0,
    podFits.findIndex(({ nodeCount }) => nodeCount === 0),
  );
  const podFit = podFits[lead] as PodFit;
  return {
    ...podFit,
    fits,
    podsWithRoom,
    shortCards,
    fitsAnywhere: anywhere === pods,
    unchecked: [...new Set([...podFits.flatMap(({ unchecked }) => unchecked), ...doubts])].sort(),
    explanation: fits
      ? null
      : podFit.explanation === null
        ? explainShortage({ pods: podsWithRoom, shortCards, anywhere, hostLack }, layout, levels)
        : explainSet(podFit.explanation, sets[lead] as SetDemand, pods),
    domains: within === null ? noDomains : (first) => domainFitsOf(layout, prospects, { best, within, first }, site),
    makeRoom: fits ? noPlan : sharedWork(() => site.planRoom(layout)),
  };
}

/** One pod needs no counting. Its fields are written out, since a page of waiting pods would notice a spread. */
function loneFitOf(gang: GangDemand, podFit: PodFit, site: Site): Fit {
  const { nodeCount, unchecked, explanation, copies, candidates, families, obstacles } = podFit;
  const fits = nodeCount > 0;
  return {
    nodeCount,
    unchecked,
    explanation,
    copies,
    candidates,
    families,
    obstacles,
    fits,
    podsWithRoom: Number(fits),
    shortCards: fits ? 0 : gang.sets[0].cards,
    fitsAnywhere: fits,
    domains: noDomains,
    makeRoom: fits ? noPlan : sharedWork(() => roomForLonePod(gang, podFit, site)),
  };
}

function* roomForLonePod(gang: GangDemand, podFit: PodFit, site: Site): Work<RoomAnswer> {
  return yield* site.planRoom(yield* layoutOf(gang, [podFit], site));
}

function* layoutOf(gang: GangDemand, podFits: readonly PodFit[], site: Site): Work<Layout> {
  const sets: SetRoom[] = [];
  for (const [at, set] of gang.sets.entries()) {
    const { verdicts, copiesByRow } = podFits[at] as PodFit;
    const choice = set.within === null ? null : yield* choiceOf(set, site);
    sets.push({ ...set, verdicts, copiesAt: yield* copiesByRow(), choice });
  }
  return { sets, choice: yield* choiceOf(gang, site) };
}

/** A placed pod that is in no domain fixes none. */
function* choiceOf({ within, placedOn }: Omit<GangDemand, 'sets'>, site: Site): Work<Choice> {
  const { hosts } = site.table;
  const { budget } = site.context;
  const domains = yield* domainsOf(hosts, within === null ? null : site.levelsOf(within), budget);
  if (within === null) return { domains, fixed: null };
  budget.charge(placedOn.length);
  // Only a gang of one cluster has placed pods.
  const cluster = domains.list[0]?.cluster ?? '';
  const fixed = new Set(
    placedOn.map((name) => domains.domainAt[hosts.rowOf(cluster, name, budget) ?? -1] ?? NO_DOMAIN),
  );
  fixed.delete(NO_DOMAIN);
  return { domains, fixed: fixed.size > 0 ? fixed : null };
}

/** How many of the pods have room in one cluster, but for the levels. */
function* roomAnywhere({ sets }: Layout, site: Site): Work<number> {
  const room = new GangRoom(
    sets.map((set) => ({ ...set, choice: null })),
    site.table,
    site.context,
  );
  const clusters = yield* choiceOf({ within: null, placedOn: NONE }, site);
  return (yield* room.best(yield* room.prospects(clusters)))?.pods ?? 0;
}

/** For one set, `copies` has no limit. For several, it counts the gang's own pods that have room. */
function* domainFitsOf(
  { sets }: Layout,
  prospects: readonly Prospect[],
  { best, within, first }: { best: Packing | null; within: string; first: number },
  site: Site,
): Work<DomainFit[]> {
  const { table, context } = site;
  context.budget.charge(prospects.length);
  const room = new GangRoom(sets, table, context);
  const hasCards = ({ domain }: Prospect): boolean => domain.rows.some((row) => table.roleAt[row] === GPU_NODE);
  const listed = prospects.filter((prospect) => prospect.pods > 0 || hasCards(prospect));
  const found: DomainFit[] = [];
  // The best is wanted even if others promised more than they hold.
  for (const prospect of listed.filter(({ domain }, at) => at < first || domain === best?.domain)) {
    const { cluster, path, rows } = prospect.domain;
    const copies = sets.length === 1 ? Math.min(MAX_INT, prospect.copies) : (yield* room.pack(prospect)).pods;
    context.budget.charge(rows.length * COSTS.placing);
    const level = site.levelsOf(within).get(cluster)?.key ?? within;
    found.push({
      copies,
      domain: topologyDomain(
        cluster,
        level,
        path,
        rows.map((row) => table.nodeAt(row)),
      ),
    });
  }
  return found.sort(byFitOf(podsIn(sets))).slice(0, first);
}
