import { NONE } from '../../base/values.js';
import { JOB } from '../jobs/entity.js';
import { QUEUE_CHANGE, QueueIndex, type QueueChange } from './queue-index.js';

/** Jobs for a live list, which sends a waiting job again when its place in line or what is left to it may have changed. */
export const LIVE_JOB: typeof JOB = {
  ...JOB,
  touched: {
    fields: ['waiting'],
    by: () => (change, dataOf) => {
      if (change.type !== QUEUE_CHANGE) return NONE;
      const { cluster, id } = change.after as QueueChange;
      return dataOf(cluster)?.derived(QueueIndex).waitingUnder(id) ?? NONE;
    },
  },
};
