import { expect, it } from 'vitest';
import { inFormWords } from '../../src/web/dashboard/form-words.js';
import { workloadFilterOf, workloadParamOf } from '../../src/web/dashboard/lists/workload-param.js';
import { isQueueNamed } from '../../src/web/dashboard/queues/queue-names.js';
import { startStateOf } from '../../src/web/dashboard/scheduling/start-state.js';

it.each([
  ['', true],
  ['Lab/gp', true],
  ['localqueue.kueue.x-k8s.io/gpus', true],
  ['queues/lab/gpus', true],
  ['clusterqueue/gpus', false],
  ['chat/gpus', false],
])('a search for %j finds the LocalQueue lab/gpus: %s', (search, isFound) => {
  expect(isQueueNamed({ kind: 'LocalQueue', namespace: 'lab', name: 'gpus' }, search)).toBe(isFound);
});

it("a workload's link picks its pods by kind and whole name, or those that have none", () => {
  const filterOf = (workload) => workloadFilterOf(workloadParamOf(workload));
  expect(filterOf({ kind: 'Job', name: 'train' })).toEqual({ workloadKinds: ['Job'], workloadNames: ['train'] });
  expect(filterOf(null)).toEqual({ hasWorkload: false });
  expect([undefined, 'train'].map(workloadFilterOf)).toEqual([{}, { workloadNames: ['train'] }]);
});

it.each([
  ['ContainerCreating', 'Starting on oak'],
  ['PodInitializing', 'Starting on oak'],
  ['ImagePullBackOff', 'Cannot start on oak'],
  ['ErrImagePull', 'Cannot start on oak'],
  ['CreateContainerConfigError', 'Cannot start on oak'],
])('a pod in %s is "%s"', (stateReason, text) => {
  const container = { stateReason, stateMessage: null };
  expect(startStateOf('oak', [container, container])).toEqual({
    state: [expect.any(String), text],
    notes: [stateReason],
  });
});

it.each([
  ['Variable "$filter" got invalid value "a b" at "filter.selector"; Invalid label selector', 'Invalid label selector'],
  ['"tolerations[1].key" must be a label key', 'The key of a tolerated taint must be a label key'],
  [
    '"tolerations[0].operator" must be Exists when there is no key, and is "Equal".',
    'A tolerated taint with a value needs a key.',
  ],
  [
    'For all models of that chip, put "NVIDIA L4" in "families".',
    'For all models of that chip, choose "NVIDIA L4" under Model.',
  ],
  ['Prometheus did not answer.', 'Prometheus did not answer.'],
])('%j is put in the words of a form', (message, words) => {
  expect(inFormWords(message)).toBe(words);
});
