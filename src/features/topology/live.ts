// Live lists that send their items again when the levels or the domains have changed under them.
import { NONE } from '../../base/values.js';
import { alsoTouched, type EntityFilter, type EntityType } from '../../query/entity.js';
import type { ClusterData } from '../../store/cluster-data.js';
import { ClusterIndex } from '../cards/derive/cluster-index.js';
import { NODE } from '../cards/entities/node.js';
import { JobIndex } from '../jobs/derive/job-index.js';
import { LIVE_JOB } from '../queues/live-jobs.js';
import { TOPOLOGY_CHANGE, TopologyIndex, type TopologyChange } from './levels.js';

export const PLACED_NODE = following(NODE, 'places', (data) => data.derived(ClusterIndex).nodesByName.values());
export const PLACED_JOB = following(LIVE_JOB, 'spread', (data) => data.derived(JobIndex).byId.values());

/** Only a subscriber who reads `field` is sent the items again. */
function following<T, Filter extends EntityFilter, Order extends string>(
  type: EntityType<T, Filter, Order>,
  field: string,
  itemsIn: (data: ClusterData) => Iterable<T>,
): EntityType<T, Filter, Order> {
  return alsoTouched(type, TOPOLOGY_CHANGE, [field], ({ after }, dataOf) => {
    const data = dataOf((after as TopologyChange).cluster);
    // The last of many changes stands for them all.
    return data && data.derived(TopologyIndex).lastChange === after ? [...itemsIn(data)] : NONE;
  });
}
