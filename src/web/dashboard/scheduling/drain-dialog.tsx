import { useEffect, useState, type ReactElement } from 'react';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import type { Mutation } from '../gateway/use-mutation.js';
import { DrainPlanDocument, type DrainMutationVariables } from '../generated/operations.js';
import { useAccess } from '../fleet.js';
import { useLocation } from '../navigation.js';
import { Dialog } from '../ui/dialog.js';
import { Failures, Loaded, Warnings } from '../ui/panel.js';
import { DrainPlan, type Plan } from './drain-plan.js';
import { DrainResult, type Result } from './drain-result.js';
import type { DrainTarget } from './drain-target.js';
import { ReasonField } from './reason-field.js';

const OPTIONS = {
  gpuPodsOnly: 'Leave pods without cards where they are',
  force: 'Also evict pods that no controller would recreate',
  deleteEmptyDirData: 'Also evict pods whose emptyDir data would be lost',
};

type Options = Readonly<Record<keyof typeof OPTIONS, boolean>>;

export const NO_OPTIONS: Options = { gpuPodsOnly: false, force: false, deleteEmptyDirData: false };

/** The dialog covers the banner that would say that the cluster is stale. */
const STALE = {
  message: 'The cluster is stale, so this plan may leave out pods. It can be confirmed once the cluster is live.',
};
const NOT_ALLOWED = { message: 'You may see this plan, but not drain the nodes of this cluster.' };

/** How long a pod or a node is on the screen before a click can agree to it. */
const READING_MS = 1_500;

interface DrainDialogProps {
  readonly target: DrainTarget;
  readonly options: Options;
  readonly reason: string;
  readonly mutation: Mutation<Result, DrainMutationVariables>;
  readonly onOptions: (options: Options) => void;
  readonly onReason: (reason: string) => void;
  readonly onConfirm: (cluster: string, names: readonly string[], podUids: readonly string[]) => void;
  readonly onClose: () => void;
}

export function DrainDialog(props: DrainDialogProps): ReactElement {
  const { target, options, reason, mutation, onOptions, onReason, onConfirm, onClose } = props;
  const { nodes } = target;
  const { run, running, payload: result, errors, reset } = mutation;
  const isOne = typeof nodes !== 'string' && nodes.names?.length === 1;
  const variables = result || typeof nodes === 'string' ? null : { nodes, options };
  const answer = useQuery(DrainPlanDocument, variables, isOne ? REFRESH_MS.inventory : REFRESH_MS.totals);
  const plan = answer.data?.drainPlan ?? null;
  const cluster = plan?.nodes[0]?.cluster.name ?? '';
  const isAllowed = useAccess(cluster)?.drainsNodes !== false;
  const isStale = answer.staleClusters?.includes(cluster) === true;
  // The nodes' pods are current whatever feature is stale, so such a plan can still be confirmed.
  const caveats = (answer.staleFeatures ?? [])
    .filter((feature) => feature.cluster === cluster)
    .map((feature) => `${feature.name} is stale, so this plan may be wrong about what would happen to its pods.`);
  const isRead = useHasBeenShown(answer.loading ? null : plan);
  const mayConfirm = run && plan && !plan.blocked && isRead && !isStale && isAllowed;
  // A link in the dialog leads to the page under it.
  const route = useLocation();
  const [openedAt] = useState(route);

  return (
    <Dialog
      title={`Drain ${target.title}`}
      closeText={result || running ? 'Close' : 'Cancel'}
      isDone={route !== openedAt}
      onClose={onClose}
      action={
        !result && (
          <button
            className="danger"
            disabled={!mayConfirm}
            onClick={() =>
              plan &&
              onConfirm(
                cluster,
                plan.nodes.map(({ name }) => name),
                plan.podUids,
              )
            }
          >
            {running ? 'Draining…' : 'Cordon and drain'}
          </button>
        )
      }
    >
      {result ? (
        // Going on means seeing the plan again, since other pods may have come.
        <DrainResult result={result} errors={errors} onPlanAgain={reset} />
      ) : typeof nodes === 'string' ? (
        <Failures errors={[{ message: nodes }]} />
      ) : (
        <>
          <Failures errors={[...errors, ...(isStale ? [STALE] : []), ...(isAllowed ? [] : [NOT_ALLOWED])]} />
          <Warnings of={caveats} />
          <fieldset disabled={running} aria-label="Options">
            {(Object.keys(OPTIONS) as (keyof Options)[]).map((option) => (
              <label key={option}>
                <input
                  type="checkbox"
                  checked={options[option]}
                  onChange={({ target: { checked } }) => onOptions({ ...options, [option]: checked })}
                />
                {OPTIONS[option]}
              </label>
            ))}
          </fieldset>
          <ReasonField value={reason} disabled={running} onChange={onReason} />
          {running && <p role="status">Waiting up to 30 s for the pods to go. The drain goes on if you close this.</p>}
          <Loaded answer={answer}>{() => plan && <DrainPlan plan={plan} />}</Loaded>
        </>
      )}
    </Dialog>
  );
}

/** Whether all that a plan would change has been on the screen for a while. The plan is live, and can grow under the pointer. */
function useHasBeenShown(plan: Plan | null): boolean {
  const [shown, setShown] = useState<ReadonlySet<string> | null>(null);
  const ids = plan && [...plan.nodes.map(({ id }) => id), ...plan.podUids];
  useEffect(() => {
    const timer = setTimeout(() => setShown(ids && new Set(ids)), ids ? READING_MS : 0);
    return () => clearTimeout(timer);
  }, [ids?.join()]);
  return ids?.every((id) => shown?.has(id)) ?? false;
}
