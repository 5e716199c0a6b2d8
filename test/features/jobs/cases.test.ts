import { describe, expect, it } from 'vitest';
import { KINDS } from '../../../src/features/registry.js';
import { snapshotLines } from '../../../src/offline/snapshot/format.js';
import { readSnapshot } from '../../../src/offline/snapshot/read.js';
import { startGraph } from '../../support/graph.js';
import { expectAsked, JOB_CASES } from '../../support/objects/job-cases.js';

async function snapshotOf(text) {
  async function* open() {
    yield Buffer.from(text);
  }
  return readSnapshot(['file'], KINDS, { open });
}

describe.each(JOB_CASES)('$name', ({ why, objects, ask }) => {
  it(why, async () => {
    const graph = await startGraph(objects);
    await expectAsked(graph.query, ask);
    expect(await graph.query('{ clusters { problems { message } } }')).toEqual({ clusters: [{ problems: [] }] });
    expect(graph.internalErrors).toEqual([]);
  });

  it('gives the same answers when its objects come one by one, backwards', async () => {
    const graph = await startGraph(objects);
    const served = objects.filter(({ kind }) => KINDS.some((it) => it.kind === kind) && kind !== 'ReplicaSet');
    for (const object of served) await graph.delete(object);
    expect(await graph.query('{ gpuJobs { totalCount } gpuQueues { totalCount } }')).toEqual({
      gpuJobs: { totalCount: 0 },
      gpuQueues: { totalCount: 0 },
    });
    for (const object of served.toReversed()) await graph.put(object);
    await expectAsked(graph.query, ask);
    expect(graph.internalErrors).toEqual([]);
  });

  it('gives the same answers from a snapshot of a snapshot', async () => {
    const first = await snapshotOf(JSON.stringify({ kind: 'List', items: objects }));
    const second = await snapshotOf([...snapshotLines(first)].join(''));
    const graph = await startGraph([], { sources: [{ name: 'test', api: second.toApi(), snapshot: second.facts }] });
    await expectAsked(graph.query, ask);
  });
});
