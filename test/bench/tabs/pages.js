// The operations that each page of the dashboard runs, with their variables and periods. A browser test holds the
// current ones to src/web/dashboard. Where `tab.isReleased`, they are those of 87b6e27.

const REFRESH_MS = {
  headline: 1_000,
  inventory: 3_000,
  totals: 10_000,
  telemetry: 15_000,
  history: 60_000,
  past: 300_000,
  seed: 3_600_000,
};
const HOUR_MS = 3_600_000;
const PAGE_SIZE = 50;
const SEEK_STRIDE = 1_000;
const BLOCK_ROWS = 4;

const WAITING = ['QUEUED', 'PENDING', 'PARTIAL'];
const UNFINISHED = [...WAITING, 'SUSPENDED', 'RUNNING'];

const listOf = (value) => (value === undefined ? undefined : [value]);
const named = (namespace) => ({ namespaces: listOf(namespace), isNamed: namespace !== undefined });
const keptIf = (isWanted, stop, start) => (isWanted ? (stop ?? start()) : void stop?.());
const kindFilter = (tab, kind) => ({ [tab.isReleased ? 'models' : 'families']: listOf(kind) });

function modelPicker(tab, clusters) {
  if (tab.isReleased) tab.poll('Models', { clusters }, REFRESH_MS.history);
  else tab.query('CardKinds', { by: 'FAMILY', filter: { clusters } }, REFRESH_MS.history);
}

function overview(tab, { namespace, holders }, { clusters, whileIssues }) {
  const filter = { namespaces: listOf(namespace) };
  if (tab.isReleased) tab.live('LiveTotals', { clusters });
  else tab.query('FleetTotals', { clusters }, REFRESH_MS.headline);
  tab.query(tab.isReleased ? 'PodCounts' : 'Demand', filter, REFRESH_MS.inventory);
  whileIssues(() => tab.query('GravestIssues', { clusters }, REFRESH_MS.totals));
  tab.query('Problems', tab.isReleased ? {} : { first: 20 }, REFRESH_MS.totals);
  tab.query('FleetHistory', { clusters, range: {} }, REFRESH_MS.history);
  tab.query(tab.isReleased ? 'CapacityByModel' : 'CapacityByFamily', { clusters }, REFRESH_MS.inventory);
  tab.query('IdleCards', { clusters, ...named(namespace) }, REFRESH_MS.history);
  if (holders === undefined && !tab.isReleased) tab.query('LargestJobs', { filter }, REFRESH_MS.totals);
  else tab.query('Holders', { by: holders ?? 'NAMESPACE', filter }, REFRESH_MS.totals);
  tab.events('PodChanges', { filter });
  tab.events('NodeChanges', { clusters });
  tab.events('CardFailures', { clusters });
  tab.poll('NewestPods', { filter }, REFRESH_MS.seed);
}

/** It opens at the top, and is then scrolled to the part `scroll` of its height. */
function map(tab, { columns, rows, scroll, order = 'NAME', kind, showsUse, level }, { clusters, whileIssues }) {
  const list = { filter: kindFilter(tab, kind), orderBy: order };
  const first = columns * rows;
  const withModels = kind !== undefined;
  const placesMs = tab.isReleased ? REFRESH_MS.inventory : REFRESH_MS.totals;
  let [shown, stops] = ['', []];

  /** Whenever other nodes come into the window, their live view is opened afresh. */
  function show({ clusterNodes: { items } }) {
    const names = items.map(({ name }) => name).sort();
    if (names.join() === shown) return;
    shown = names.join();
    for (const stop of stops.splice(0)) stop();
    if (names.length === 0) return;
    stops = [tab.live('MapTiles', { names, clusters, ...(!tab.isReleased && { withModels }) })];
    stops.push(whileIssues(() => tab.live('MapIssues', { names, clusters })));
    if (showsUse) stops.push(tab.query('MapUse', { names, clusters, first: names.length }, REFRESH_MS.telemetry));
  }

  /** Gives the cursor after `left` more nodes. A step that fails is taken again after a period. */
  function seek(left, after, then) {
    if (left <= 0) return then(after);
    const variables = { ...list, first: Math.min(left, SEEK_STRIDE), after };
    const stop = tab.poll('MapSeek', variables, placesMs, ({ clusterNodes: { pageInfo } }) => {
      stop();
      seek(pageInfo.hasNextPage ? left - SEEK_STRIDE : 0, pageInfo.endCursor ?? after, then);
    });
  }

  /** A map seeks again for each poll, since positions shift. */
  function showFrom(start) {
    seek(start, null, (after) => {
      const stop = tab.poll('MapPlaces', { ...list, first, after }, placesMs, (data) => {
        show(data);
        if (start === 0) return;
        stop();
        tab.after(placesMs, () => showFrom(start));
      });
    });
  }

  /** A grouped map asks by position, and so needs no seeking. */
  function showGroups(offset, isPlaced) {
    const stop = tab.poll('MapGroups', { ...list, level, offset, first }, placesMs, ({ nodesByDomain }) => {
      show({ clusterNodes: { items: nodesByDomain.groups.flatMap(({ nodes }) => nodes) } });
      if (isPlaced) return;
      stop();
      showGroups(Math.floor(scroll * nodesByDomain.sizes.reduce((sum, size) => sum + size, 0)), true);
    });
  }

  modelPicker(tab, clusters);
  if (withModels && !tab.isReleased)
    tab.query('CardKinds', { by: 'MODEL', filter: { clusters, ...list.filter } }, REFRESH_MS.inventory);
  if (level !== undefined && !tab.isReleased) return showGroups(0, scroll === undefined);
  if (scroll === undefined) return showFrom(0);
  const stopTop = tab.poll('MapPlaces', { ...list, first, after: null }, placesMs, (data) => {
    stopTop();
    show(data);
    const block = columns * BLOCK_ROWS;
    showFrom(Math.floor((scroll * data.clusterNodes.totalCount) / block) * block);
  });
}

function node(tab, { node: name, namespace }, { clusters: [cluster], seesAllPods }) {
  const key = { cluster, name };
  let isShown = false;
  tab.live('LiveNode', tab.isReleased ? key : { ...key, seesAllPods }, () => {
    if (isShown) return;
    isShown = true;
    tab.live('NodePods', { ...key, namespaces: listOf(namespace) });
    tab.query('NodeUse', key, REFRESH_MS.telemetry);
    tab.query('NodeHistory', { ...key, range: {} }, REFRESH_MS.history);
    tab.query('NodeAgent', { ...key, ...named(namespace) }, REFRESH_MS.telemetry);
    if (tab.isReleased) return;
    const hoursFromNow = (hours) => new Date((Math.floor(Date.now() / HOUR_MS) + hours) * HOUR_MS).toISOString();
    const period = { from: hoursFromNow(-24), to: hoursFromNow(2) };
    tab.query('PastHolders', { ...key, ...period, namespaces: listOf(namespace), first: PAGE_SIZE }, REFRESH_MS.past);
  });
}

function health(tab, { severity }, { clusters }) {
  const filter = { clusters, severities: listOf(severity) };
  tab.query('HealthIssues', { filter, first: PAGE_SIZE }, REFRESH_MS.inventory);
}

function pods(tab, { namespace, search, order = 'MOST_CARDS' }) {
  const filter = { search, namespaces: listOf(namespace), phases: ['PENDING', 'RUNNING', 'UNKNOWN'] };
  tab.query('Pods', { filter, orderBy: order, first: PAGE_SIZE }, REFRESH_MS.inventory);
}

function cards(tab, { kind, usable, order = 'NODE' }, { clusters }) {
  modelPicker(tab, clusters);
  const filter = { ...kindFilter(tab, kind), usable };
  tab.query('Cards', { filter, orderBy: order, first: PAGE_SIZE }, REFRESH_MS.inventory);
}

const queueFilter = (namespace, { seesAllPods }) => ({ namespaces: seesAllPods ? undefined : listOf(namespace) });

function queuePicker(tab, namespace, access) {
  tab.query('QueueNames', { filter: queueFilter(namespace, access) }, REFRESH_MS.history);
}

function waiting(tab, { namespace, byPod }, access) {
  const namespaces = listOf(namespace);
  if (byPod || tab.isReleased)
    return tab.query('WaitingPods', { filter: { namespaces, phases: ['PENDING'] } }, REFRESH_MS.totals);
  queuePicker(tab, namespace, access);
  tab.query('WaitingJobs', { filter: { namespaces, states: WAITING } }, REFRESH_MS.totals);
}

function jobs(tab, { namespace, search, order = 'MOST_CARDS' }, access) {
  queuePicker(tab, namespace, access);
  const filter = { search, namespaces: listOf(namespace), states: UNFINISHED };
  tab.query('Jobs', { filter, orderBy: order, first: PAGE_SIZE }, REFRESH_MS.inventory);
}

/** Gives the first answer to a query that a tab asks only on its way to its page. */
function once(tab, name, variables, then) {
  const stop = tab.poll(name, variables, REFRESH_MS.inventory, (data) => {
    stop();
    then(data);
  });
}

const pick = (items, share) => items[Math.floor(share * items.length)]?.id;

/** Without an `id`, it opens the job at the part `share` of the first page of the jobs of `among`, a namespace. */
function job(tab, view, access) {
  const { id, namespace, among, order = 'MOST_CARDS', share } = view;
  if (id === undefined) {
    const filter = { namespaces: [namespace ?? among], states: UNFINISHED };
    return once(tab, 'Jobs', { filter, orderBy: order, first: PAGE_SIZE }, ({ gpuJobs: { items } }) =>
      (items.length > 0 ? job : jobs)(tab, { ...view, id: pick(items, share) }, access),
    );
  }
  const key = { id, ...named(namespace) };
  let [stopUse, stopRoom] = [null, null];
  tab.query('Job', { ...key, seesNodes: true }, REFRESH_MS.inventory, ({ gpuJob }) => {
    stopUse = keptIf(gpuJob?.cards > 0, stopUse, () => tab.query('JobUse', key, REFRESH_MS.telemetry));
    stopRoom = keptIf(['NO_ROOM', 'TOPOLOGY'].includes(gpuJob?.waiting?.reason), stopRoom, () =>
      tab.query('JobRoom', { ...key, seesAllPods: access.seesAllPods }, REFRESH_MS.totals),
    );
  });
}

function queues(tab, { namespace }, access) {
  tab.live('LiveQueues', { filter: queueFilter(namespace, access) });
}

/** Without an `id`, it opens the queue at the part `share` of those that it may see. */
function queue(tab, view, access) {
  const { id, namespace, share } = view;
  if (id === undefined)
    return once(tab, 'QueueNames', { filter: queueFilter(namespace, access) }, ({ gpuQueues: { items } }) =>
      (items.length > 0 ? queue : queues)(tab, { ...view, id: pick(items, share) }, access),
    );
  const key = { id, ...named(namespace) };
  let isShown = false;
  tab.query('Queue', key, REFRESH_MS.inventory, ({ gpuQueue }) => {
    if (isShown || !gpuQueue) return;
    isShown = true;
    const filter = {
      clusters: [gpuQueue.cluster.name],
      namespaces: listOf(gpuQueue.namespace ?? namespace),
      queueIds: [id],
      states: ['PENDING', 'PARTIAL', 'RUNNING'],
    };
    tab.query('QueueLine', key, REFRESH_MS.inventory);
    tab.query('Jobs', { filter, orderBy: 'MOST_CARDS', first: 20 }, REFRESH_MS.inventory);
  });
}

const PAGES = { overview, health, map, node, pods, cards, waiting, jobs, job, queues, queue };

/** The shell counts issues. This gives the way to keep an operation running for as long as there are some. */
function countIssues(tab, clusters) {
  const stops = new Map();
  let hasIssues = false;
  const update = (start) => stops.set(start, keptIf(hasIssues, stops.get(start), start));
  if (!tab.isReleased) {
    tab.query(
      'HealthCounts',
      { clusters },
      REFRESH_MS.inventory,
      ({ healthSummary: { faults, warnings, planned } }) => {
        hasIssues = faults + warnings + planned > 0;
        [...stops.keys()].forEach(update);
      },
    );
  }
  return (start) => {
    update(start);
    return () => {
      stops.get(start)?.();
      stops.delete(start);
    };
  };
}

/** The shell asks for the clusters, again whenever their states change, and shows the page once it knows them. */
export function openPage(tab, view) {
  let [isOpen, states] = [false, ''];
  const askClusters = () =>
    tab.query('Clusters', {}, REFRESH_MS.totals, ({ clusters }) => {
      if (isOpen) return;
      isOpen = true;
      const seesAllPods = clusters.every(({ access }) => access.seesAllPods);
      const names = clusters.map(({ name }) => name);
      PAGES[view.page](tab, view, { clusters: names, seesAllPods, whileIssues: countIssues(tab, names) });
    });
  let stop = askClusters();
  tab.live('ClusterStates', {}, (data) => {
    if (JSON.stringify(data) === states) return;
    states = JSON.stringify(data);
    stop();
    stop = askClusters();
  });
}
