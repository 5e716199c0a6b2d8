// What each played tab looks at. Of twenty tabs, six are overviews, three maps, two waiting, two jobs, and one each
// health, pods, cards, queues, a node, a job and a queue. The released dashboard has no jobs or queues, and a mix of its own.
import { nodeName } from '../fleet.js';
import { seededRandom } from '../random.js';

const RELEASED = ['overview', 'map', 'pods', 'overview', 'node', 'waiting', 'overview', 'map', 'cards', 'overview'];
const CURRENT = [
  ...['overview', 'map', 'pods', 'overview', 'node', 'waiting', 'overview', 'jobs', 'queues', 'overview'],
  ...['map', 'job', 'overview', 'cards', 'waiting', 'overview', 'jobs', 'queue', 'map', 'health'],
];
const TEAMS = 200;
/** The columns and rows that a map fetches: on a laptop, on a monitor, and there with compact tiles. */
const WINDOWS = [
  [0.4, { columns: 5, rows: 17 }],
  [0.4, { columns: 7, rows: 19 }],
  [0.2, { columns: 12, rows: 30 }],
];

/**
 * The user and the view of tab `number`. Each tab has a user of its own, but that tenants share their team's.
 * `kinds` are the fleet's families or models, and `tenants` is the share of tabs that see one namespace, and type it.
 */
export function viewAt(number, { nodes, kinds, tenants, dashboard }) {
  const random = seededRandom(number);
  const below = (count) => Math.floor(random() * count);
  const sometimes = (share, value) => (random() < share ? value : undefined);
  function oneOf(choices) {
    let left = random();
    return (choices.find(([share]) => (left -= share) < 0) ?? choices[0])[1];
  }
  /** The default order for six tabs in ten, and the others alike. */
  const order = (usual, ...others) => sometimes(0.4, others[below(others.length)]) ?? usual;

  const team = below(Math.min(TEAMS, nodes));
  const [namespace, kind] = [`team-${team}`, kinds[below(kinds.length)]];
  const isTenant = random() < tenants;
  const pages = dashboard === 'released' ? RELEASED : CURRENT;
  const page = pages[number % pages.length];
  const choices = {
    overview: () => ({ namespace: sometimes(0.2, namespace), holders: sometimes(0.3, 'WORKLOAD') }),
    map: () => ({
      ...oneOf(WINDOWS),
      scroll: sometimes(0.5, random()),
      order: order('NAME', 'MOST_FREE', 'MOST_ALLOCATED'),
      kind: sometimes(0.2, kind),
      showsUse: sometimes(0.2, true),
      level: sometimes(0.3, 'topology.kubernetes.io/zone'),
    }),
    pods: () => ({
      namespace: sometimes(0.3, namespace),
      search: sometimes(0.1, `service-${below(300)}`),
      order: order('MOST_CARDS', 'NAME', 'NEWEST', 'OLDEST'),
    }),
    health: () => ({ severity: sometimes(0.3, 'FAULT') }),
    node: () => ({ node: nodeName(below(nodes)) }),
    cards: () => ({
      kind: sometimes(0.3, kind),
      usable: sometimes(0.2, true),
      order: order('NODE', 'MOST_FREE', 'MOST_ALLOCATED'),
    }),
    waiting: () => ({ namespace: sometimes(0.3, namespace), byPod: sometimes(0.2, true) }),
    jobs: () => ({
      namespace: sometimes(0.3, namespace),
      search: sometimes(0.1, `service-${below(300)}`),
      order: order('MOST_CARDS', 'LONGEST_WAITING', 'NAME', 'NEWEST'),
    }),
    job: () => ({ among: namespace, order: sometimes(0.5, 'LONGEST_WAITING'), share: random() / 2 }),
    queues: () => ({}),
    queue: () => ({ share: random() }),
  };
  return {
    page,
    token: isTenant ? `tenant-${team}` : `viewer-${number}`,
    ...choices[page](),
    ...(isTenant && { namespace }),
  };
}
