import type { ReactElement } from 'react';
import { counted } from '../format.js';
import type { Failure } from '../gateway/request.js';
import type { DrainMutation } from '../generated/operations.js';
import { Failures } from '../ui/panel.js';
import { Table } from '../ui/table.js';
import { MAX_NAMES_SHOWN, namesOf, Outcome, stays } from './drain-fate.js';

export type Result = DrainMutation['payload'];

/** Whether the drain is complete, and what it has left cordoned. */
export function summaryOf({ complete, nodes, userErrors }: Result): string {
  if (complete) {
    return nodes.length === 1
      ? 'The node is drained, and stays cordoned.'
      : `${counted(nodes.length, 'node')} are drained, and stay cordoned.`;
  }
  const met = (code: string): boolean => userErrors.some((error) => error.code === code);
  const cordoned = nodes.filter(({ schedulable }) => !schedulable);
  const otherwise = met('UNAVAILABLE') ? 'No node is known to be left cordoned.' : 'No node is left cordoned.';
  const state = cordoned.length > 0 ? `Left cordoned: ${namesOf(cordoned)}.` : otherwise;
  return `The drain ${met('UNCORDONED') ? 'was stopped by an uncordon' : 'is not complete'}. ${state}`;
}

interface DrainResultProps {
  readonly result: Result;
  readonly errors: readonly Failure[];
  readonly onPlanAgain: () => void;
}

export function DrainResult({ result, errors, onPlanAgain }: DrainResultProps): ReactElement {
  const several = result.nodes.length > 1;
  const cordoned = result.nodes.filter(({ schedulable }) => !schedulable);
  const moving = result.pods.filter((fate) => !stays(fate));
  const rows = [
    ...moving.filter(({ outcome }) => outcome !== 'GONE'),
    ...moving.filter(({ outcome }) => outcome === 'GONE'),
  ];
  return (
    <>
      <p role="status">
        <strong>{summaryOf(result)}</strong>
      </p>
      <Failures errors={errors} />
      {cordoned.length > MAX_NAMES_SHOWN && (
        <details>
          <summary>The {counted(cordoned.length, 'cordoned node')}</summary>
          <p>{cordoned.map(({ name }) => name).join(', ')}</p>
        </details>
      )}
      {!result.complete && <button onClick={onPlanAgain}>Plan the rest</button>}
      {rows.length > 0 && (
        <Table
          rows={rows}
          keyOf={({ pod }) => pod.id}
          columns={[
            { title: 'Pod', cell: ({ pod }) => `${pod.namespace}/${pod.name}` },
            several && { title: 'Node', minor: true, cell: ({ pod }) => pod.nodeName },
            { title: 'Outcome', cell: (fate) => <Outcome fate={fate} isOver /> },
          ]}
        />
      )}
    </>
  );
}
