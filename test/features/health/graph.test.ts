import { expect, it } from 'vitest';
import { HealthIndex } from '../../../src/features/health/health-index.js';
import { startGraph } from '../../support/graph.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';

it('lists a node that is not ready, and says when errors are unread', async () => {
  const graph = await startGraph([gpuNode('n', ['a'], { ready: false }), gpuPod('p', 'n', [['a', 1, 1]])]);
  graph.fleet.cluster('test').store.derived(HealthIndex).setErrorsProblem('Down.');
  expect(
    await graph.request(
      '{ healthIssues { items { kind node { name } jobs { name healthSeverity healthIssues { kind } } } } }',
    ),
  ).toEqual({
    data: {
      healthIssues: {
        items: [
          {
            kind: 'NODE_NOT_READY',
            node: { name: 'n' },
            jobs: [{ name: 'p', healthSeverity: 'FAULT', healthIssues: [{ kind: 'NODE_NOT_READY' }] }],
          },
        ],
      },
    },
    extensions: { staleFeatures: [{ cluster: 'test', name: 'card errors', message: 'Down.' }] },
  });
});
