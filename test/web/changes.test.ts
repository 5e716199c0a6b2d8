import { expect, it } from 'vitest';
import { liveRows } from '../../src/web/dashboard/gateway/live-rows.js';
import { cardHappening, nodeHappening, podHappening } from '../../src/web/dashboard/overview/happenings.js';

it('shows a live view only once it is whole, and forgets it on a reset', () => {
  const apply = liveRows();
  const batches = [
    { reset: true, synced: false, upserted: [{ id: 'a' }] },
    { upserted: [{ id: 'b' }] },
    { upserted: [{ id: 'b', changed: true }], removedIds: ['a'] },
    { reset: true, upserted: [{ id: 'c' }] },
  ];
  expect(batches.map((batch) => apply({ reset: false, synced: true, removedIds: [], ...batch }))).toEqual([
    null,
    [{ id: 'a' }, { id: 'b' }],
    [{ id: 'b', changed: true }],
    [{ id: 'c' }],
  ]);
});

it.each([
  [podHappening, { type: 'DELETED', reason: 'FINISHED', pod: { phase: 'FAILED' } }, 'failed'],
  [podHappening, { type: 'DELETED', reason: 'FINISHED', pod: { phase: 'SUCCEEDED' } }, 'finished'],
  [podHappening, { type: 'DELETED', reason: 'REMOVED', pod: {} }, 'deleted'],
  [podHappening, { changedFields: ['nodeName'], pod: { nodeName: 'oak' } }, 'was placed on oak'],
  [podHappening, { changedFields: ['terminating'], pod: { terminating: true } }, 'is stopping'],
  [podHappening, { changedFields: ['labels'], pod: { phase: 'RUNNING' } }, undefined],
  [nodeHappening, { changedFields: ['ready'], node: { ready: false } }, 'is not ready'],
  [nodeHappening, { changedFields: ['schedulable', 'capacity'], node: { schedulable: false } }, 'was cordoned'],
  [nodeHappening, { changedFields: ['capacity'], node: {} }, undefined],
  [cardHappening, { type: 'DELETED', reason: 'LEFT_FILTER', device: { healthy: true } }, 'has recovered'],
  [cardHappening, { type: 'DELETED', reason: 'LEFT_FILTER', device: { healthy: null } }, 'is of unknown health'],
  [cardHappening, { type: 'DELETED', reason: 'REMOVED', device: { healthy: false } }, undefined],
])('puts event %# in words', (describe, event, words) => {
  expect(describe({ type: 'UPDATED', ...event })?.[1]).toBe(words);
});
