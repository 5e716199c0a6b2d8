import type { ReactElement, ReactNode } from 'react';
import { useChosenClusters, useScope } from '../fleet.js';
import { amount, counted, distinct, isPlaceholder, UNKNOWN } from '../format.js';
import { useQuery } from '../gateway/hooks.js';
import { FitDocument, type FitQuery } from '../generated/operations.js';
import { levelName } from '../levels.js';
import { setParams, useParams } from '../navigation.js';
import { QUOTA_COLUMNS } from '../queues/queue-table.js';
import { ModelPicker, Select, SelectorFilter, TextFilter } from '../ui/filters.js';
import { CardLink, NodeLink } from '../ui/links.js';
import { Page } from '../ui/page.js';
import { Failures, Loaded, Panel } from '../ui/panel.js';
import { Status } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { fitRequestOf, NUMBER_FIELDS } from './fit-request.js';
import { Domains, Moves, Obstacles } from './room.js';

export function FitPage(): ReactElement {
  const { request, problems } = fitRequestOf(useParams());
  const { withNodes, withoutNodes, seesAllPods } = useScope();
  const answer = useQuery(
    FitDocument,
    request && { request: withoutNodes.length > 0 ? { ...request, clusters: withNodes } : request, seesAllPods },
  );
  return (
    <Page title="Will it fit?" summary="Worked out from the present state. The scheduler has the last word.">
      <div className="columns form-first">
        <Panel title="The request">
          <div className="form">
            {Object.entries(NUMBER_FIELDS).map(([name, { label, hint }]) => (
              <Field key={name} label={label}>
                <TextFilter name={name} label={label} hint={hint} />
              </Field>
            ))}
            <Field label="Model">
              <ModelPicker />
            </Field>
            <Field label="All within one">
              <WithinPicker />
            </Field>
            <Field label="Namespace">
              <TextFilter name="namespace" label="Namespace" hint="No quota" />
            </Field>
            <Field label="Queue">
              <TextFilter name="queue" label="Queue" hint="No quota" />
            </Field>
            <Field label="Other resources per pod" isWide>
              <TextFilter name="resources" label="Other resources per pod" hint="rdma/ib=1, hugepages-1Gi=4Gi" />
            </Field>
            <Field label="Label selector" isWide>
              <SelectorFilter />
            </Field>
            <Field label="Tolerated taints" isWide>
              <TextFilter name="tolerations" label="Tolerated taints" hint="key=value:NoSchedule" />
            </Field>
          </div>
          <p className="footnote">
            With neither memory nor compute, it asks for whole empty cards. A namespace or a queue holds it to that
            quota.
          </p>
        </Panel>
        <div className="stack">
          <Failures errors={problems.map((message) => ({ message }))} />
          {request && (
            <Loaded answer={answer}>{({ fit }) => fit && <Verdict fit={fit} pods={request.pods ?? 1} />}</Loaded>
          )}
        </div>
      </div>
    </Page>
  );
}

function WithinPicker(): ReactElement {
  const { within = '' } = useParams();
  const levels = distinct([...useChosenClusters().flatMap(({ topologyLevels }) => topologyLevels), within || null]);
  return (
    <Select
      label="All within one"
      choices={{ '': 'Cluster', ...Object.fromEntries(levels.map((level) => [level, levelName(level, levels)])) }}
      value={within}
      onChange={(next) => setParams({ within: next })}
    />
  );
}

function Field({ label, isWide, children }: { label: string; isWide?: boolean; children: ReactNode }): ReactElement {
  return (
    <label className={isWide ? 'wide' : undefined}>
      <span>{label}</span>
      {children}
    </label>
  );
}

type Fit = NonNullable<FitQuery['fit']>;

/** `copies` takes no account of a quota, nor of pods that have to be together. */
function roomOf({ copies, nodeCount, quota }: Fit, pods: number): string {
  const [many, nodes] = [counted(copies, 'such pod'), counted(nodeCount, 'node')];
  if (pods === 1 && !quota) return `${many} could start now, on ${nodes}.`;
  const who = pods === 1 ? 'The pod has' : `All ${amount(pods)} pods have`;
  return `${who} ${quota ? 'quota and room' : 'room together'}. In all there is room for ${many}, on ${nodes}.`;
}

function Quota({ fit: { quota, quotaHolder, quotaNeeded } }: { readonly fit: Fit }): ReactNode {
  return (
    quota && (
      <Panel title="Quota" actions={<span className="muted">The tightest, that of {quotaHolder}</span>}>
        <div className="queues">
          <Table
            rows={[quota]}
            columns={[...QUOTA_COLUMNS, { title: 'Needed', numeric: true, cell: () => amount(quotaNeeded) }]}
          />
        </div>
      </Panel>
    )
  );
}

function Verdict({ fit, pods }: { readonly fit: Fit; readonly pods: number }): ReactElement {
  const { fits, nodeCount, candidates, explanation, unchecked } = fit;
  const { several } = useScope();
  return (
    <>
      <section className="panel verdict" role="status" aria-label="Verdict">
        <Status tone={fits ? 'good' : 'bad'}>{fits ? 'It fits' : 'It does not fit'}</Status>
        <p>{fits ? roomOf(fit, pods) : explanation}</p>
        {unchecked.length > 0 && <p className="muted">Not checked: {unchecked.join('; ')}.</p>}
      </section>
      <Quota fit={fit} />
      <Moves fit={fit} />
      <Domains fit={fit} />
      {candidates.length > 0 && (
        <Panel
          title={fits ? 'Where' : 'Nodes with room for a pod'}
          actions={
            <span className="muted">
              Tightest fit first, {amount(candidates.length)} of {amount(nodeCount)}
            </span>
          }
        >
          <Table
            rows={candidates}
            keyOf={({ node }) => node.id}
            columns={[
              { title: 'Node', cell: ({ node }) => <NodeLink node={node} /> },
              several && { title: 'Cluster', minor: true, cell: ({ node }) => node.cluster.name },
              {
                title: 'Model',
                minor: true,
                cell: ({ node, devices }) =>
                  distinct((devices.length > 0 ? devices : node.devices).map(({ family }) => family ?? UNKNOWN)).join(
                    ', ',
                  ),
              },
              {
                title: 'First on',
                cell: ({ devices }) => (
                  <span className="inline-list">
                    {devices.length > 0 && !devices.some(isPlaceholder) ? (
                      devices.map((card) => <CardLink key={card.id} card={card} />)
                    ) : (
                      <span className="muted">Any free card</span>
                    )}
                  </span>
                ),
              },
              { title: 'Copies', numeric: true, cell: (candidate) => amount(candidate.copies) },
            ]}
          />
        </Panel>
      )}
      <Obstacles fit={fit} />
    </>
  );
}
