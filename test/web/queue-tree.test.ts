import { expect, it } from 'vitest';
import { treeOf } from '../../src/web/dashboard/queues/queue-tree.js';

/** From each queue's name to its parent's. */
function outline(parents, wanted = /./) {
  const queues = Object.entries(parents).map(([name, id]) => ({
    id: name,
    name,
    namespace: null,
    system: 'KUEUE',
    cluster: { name: 'c' },
    parent: id && { id },
  }));
  return treeOf(queues, ({ name }) => wanted.test(name)).map(({ queue, depth }) => '.'.repeat(depth) + queue.name);
}

const FAMILY = { q10: 'mid', q9: 'mid', mid: 'top', other: 'top', top: null, alone: 'unseen' };

it('puts each queue under its parent, in the order of names and their numbers', () => {
  expect(outline(FAMILY)).toEqual(['alone', 'top', '.mid', '..q9', '..q10', '.other']);
});

it('keeps the queues above one that matches', () => {
  expect(outline(FAMILY, /q9/)).toEqual(['top', '.mid', '..q9']);
});

it('lists each queue of a cycle once', () => {
  expect(outline({ a: 'b', b: 'a', c: 'b', self: 'self' })).toEqual(['a', '.b', '..c', 'self']);
});
