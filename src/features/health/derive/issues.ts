// Judges one node. The result depends only on what is given, so every replica makes the same issues with the same ids.
import { compareText, groupBy, NONE } from '../../../base/values.js';
import type { Node } from '../../cards/model/node.js';
import type { Pod } from '../../cards/model/pod.js';
import type { CardError } from '../card-error.js';
import type { Issue, Signal } from '../model.js';
import { errorFindings, flagFindings, statusFindings, taintFindings } from '../sources/cards.js';
import { conditionFindings, signalOf } from '../sources/conditions.js';
import { bearsOnHealth, type Finding } from '../sources/finding.js';
import { isLeaving, isSetAside, maintenanceOf, type Maintenance } from '../sources/maintenance.js';
import { MINUTE, type Moment } from '../sources/moment.js';
import { quarantineFindings } from '../sources/nvsentinel.js';
import { rejectionFindings } from '../sources/rejections.js';
import { cardIssueOf } from './card-issue.js';
import { issueOf, sentences, subjectOf, type Draft, type Subject } from './draft.js';
import {
  AWAY_MS,
  conditionIssueOf,
  maintenanceIssueOf,
  notReadyIssueOf,
  readySignalOf,
  underRepair,
} from './node-issue.js';
import { excused, stocksOf, type Stock } from './stock.js';
import { severityOf, troublesOf, type Trouble } from './troubles.js';

export interface Evidence {
  readonly node: Node;
  /** Finished ones too. */
  readonly gpuPods: Iterable<Pod>;
  readonly errors: readonly CardError[];
  /** What only other nodes show. */
  readonly ofPeers: readonly Finding[];
}

/** The GPU Operator takes up to ten minutes to build and load a driver. */
const STARTING_MS = 15 * MINUTE;

/** Of a node's conditions, and of its quarantine. A monitor tells of a few errors on each of a few cards. */
const MAX_FINDINGS = 256;

/** False for nearly every node, and quick to tell. Rejected pods, exporters' errors and peers are the caller's to check. */
export function showsSigns({ record, hardware, capacity, devices }: Node, gpuPods: Iterable<Pod>): boolean {
  if (!record.ready || record.conditions.length + record.quarantine.length + capacity.unhealthyCards > 0) return true;
  if (hardware.pools.some(({ labelled, vendor }) => labelled && !devices.some(({ card }) => card.vendor === vendor)))
    return true;
  for (const { device } of hardware.claimTargets.values()) if (device.faults) return true;
  return holdSickCards(gpuPods) || maintenanceOf(record).length > 0;
}

/** Whether a change in a node's pods can have given it its first issue. It is asked at every such change. */
export function podsShowSigns({ record, capacity, devices }: Node, gpuPods: Iterable<Pod>): boolean {
  if (devices.length === 0) return record.isGpuNode;
  return capacity.unhealthyCards > 0 || holdSickCards(gpuPods);
}

function holdSickCards(pods: Iterable<Pod>): boolean {
  for (const pod of pods) for (const { healthy } of pod.record.statusUnits) if (healthy === false) return true;
  return false;
}

export function issuesOf({ node, gpuPods, errors, ofPeers }: Evidence, moment: Moment): readonly Issue[] {
  const { record: host } = node;
  if (!host.isGpuNode && node.devices.length === 0) return NONE;
  const subject = subjectOf(node, gpuPods);
  const conditions = host.conditions.filter(({ type }) => type !== 'Ready' && type !== 'VMEventScheduled');
  const judged = conditions.map(conditionFindings);
  const findings = [
    ...judged.flat().slice(0, MAX_FINDINGS),
    ...quarantineFindings(host.quarantine).slice(0, MAX_FINDINGS),
    ...flagFindings(node),
    ...taintFindings(node),
    ...statusFindings(node, subject.holders),
    ...errorFindings(errors),
    ...rejectionFindings(host, gpuPods, moment),
    ...ofPeers,
  ];
  // A condition that is not known is shown beside an issue, and makes none.
  const unjudged = conditions.filter((_, i) => judged[i]?.length === 0).map(signalOf);
  const drafts = (host.ready ? ofReadyNode : ofLostNode)(subject, findings, maintenanceOf(host), moment);
  return [...drafts].map(([key, draft]) => issueOf(host, key, { ...draft, signals: [...draft.signals, ...unjudged] }));
}

/**
 * The last part of the id of a node's first fault, of its not being ready, and of its repair, which are often one trouble.
 * It names no card, since a count drops before anything names one.
 */
const FIRST = '1';

/** Drafts by the last part of their ids. */
type Drafts = Map<string, Draft>;

function ofLostNode(
  subject: Subject,
  findings: readonly Finding[],
  works: readonly Maintenance[],
  moment: Moment,
): Drafts {
  const { record } = subject.node;
  const causes = findings.filter(({ severity, isSymptom }) => severity !== null && !isSymptom);
  const isSilent = record.conditions.some(({ type, status }) => type === 'Ready' && status === 'Unknown');
  if (!isSilent && isArriving(subject, moment)) return new Map();

  const isBroken = causes.some(({ severity }) => severity === 'FAULT');
  const rebooting = works.find(({ reboots }) => reboots);
  const explaining =
    rebooting && !isBroken && (record.readySince === null || moment.isWithin(AWAY_MS, record.readySince))
      ? rebooting
      : null;
  const drafts: Drafts = new Map(explaining ? [] : [[FIRST, notReadyIssueOf(causes, subject, moment)]]);
  const symptoms = [readySignalOf(subject), ...causes.map(({ signal }) => signal)];
  return withMaintenance(drafts, works, subject, (work) => (work === explaining ? symptoms : NONE));
}

function ofReadyNode(subject: Subject, all: readonly Finding[], works: readonly Maintenance[], moment: Moment): Drafts {
  const stopping = works.find(({ stopsCards }) => stopsCards);
  const isNew = isArriving(subject, moment);
  // An autoscaler evicts the device plugin too, while the node is still ready.
  const isDrained = subject.holders.length === 0 && isLeaving(subject.node.record);
  const listed = stocksOf(subject.node);
  const away = listed.filter((stock) => isNew || (isDrained && stock.isDown) || isStopped(stock, stopping, subject));
  const isExpected = isNew || stopping !== undefined || away.length > 0;
  const isSymptom = ({ isSymptom, needsDriver, vendor, about }: Finding): boolean =>
    needsDriver
      ? away.length > 0
      : Boolean(isSymptom) && (about === 'card' ? away.some((it) => it.vendor === (vendor ?? it.vendor)) : isExpected);
  const findings = all.filter((finding) => !isSymptom(finding));
  const symptoms = [...away.flatMap(({ signals }) => signals), ...all.filter(isSymptom).map(({ signal }) => signal)];

  const isOfCards = ({ about }: Finding): boolean => about === 'card' || about === 'cards';
  const stocks = listed.map((stock) => (away.includes(stock) ? excused(stock) : stock));
  const troubles = cardTroublesOf(stocks, findings.filter(isOfCards));
  const first = troubles.find(couldHaveBegunUnnamed);
  const drafts: Drafts = new Map(
    troubles.map((trouble) => [
      trouble === first ? FIRST : keyOf(trouble),
      startingOrNot(trouble, cardIssueOf(trouble, subject), subject, moment),
    ]),
  );
  for (const [part, ofPart] of groupBy(
    findings.filter((it) => !isOfCards(it)),
    ({ about }) => about,
  ))
    drafts.set(part, conditionIssueOf(ofPart, subject));
  return withMaintenance(drafts, works, subject, (work) => (work === stopping ? symptoms : NONE));
}

/**
 * Whether a trouble may be `FIRST`. A warning may not, nor a card that its allocator names: those end one by one, and
 * the id would pass to another card. A device plugin's failed cards come back together.
 */
function couldHaveBegunUnnamed(trouble: Trouble): boolean {
  const isCounted = trouble.stock.devices.every(({ card }) => card.pool !== undefined);
  return severityOf(trouble) === 'FAULT' && (isCounted || !trouble.card);
}

function keyOf({ stock, card }: Trouble): string {
  return `${stock.vendor}:${card?.uuid ?? card?.index ?? 'unnamed'}`;
}

/** Oldest first. */
function cardTroublesOf(stocks: readonly Stock[], findings: readonly Finding[]): Trouble[] {
  const bare: Stock = { vendor: 'NVIDIA', devices: NONE, missing: 0, unhealthy: 0, isDown: false, signals: NONE };
  const stockOf = ({ vendor }: Finding): Stock => stocks.find((it) => it.vendor === vendor) ?? stocks[0] ?? bare;
  const troubles = (stocks.length > 0 ? stocks : [bare]).flatMap((stock) =>
    troublesOf(
      stock,
      findings.filter((finding) => stockOf(finding) === stock),
    ),
  );
  const startOf = (trouble: Trouble): number =>
    trouble.findings
      .filter(bearsOnHealth)
      .reduce((first, it) => Math.min(first, it.predatesRecords ? 0 : (it.signal.since ?? first)), Number.MAX_VALUE);
  const placeOf = ({ card }: Trouble): number => (card ? (card.index ?? Number.MAX_SAFE_INTEGER) : Number.MAX_VALUE);
  return troubles.sort(
    (a, b) => startOf(a) - startOf(b) || placeOf(a) - placeOf(b) || compareText(a.card?.uuid ?? '', b.card?.uuid ?? ''),
  );
}

/** A repair is part of the faults that it is for, and alone it takes the first one's id. Other work is an issue of its own. */
function withMaintenance(
  drafts: Drafts,
  works: readonly Maintenance[],
  subject: Subject,
  symptomsOf: (work: Maintenance) => readonly Signal[],
): Drafts {
  const faults = [...drafts].filter(([, { severity }]) => severity === 'FAULT');
  for (const work of works) {
    if (work.name === 'repair' && faults.length > 0)
      for (const [key, draft] of faults) drafts.set(key, underRepair(draft, work));
    else
      drafts.set(
        work.name === 'repair' && !drafts.has(FIRST) ? FIRST : work.name,
        maintenanceIssueOf(work, symptomsOf(work), subject),
      );
  }
  return drafts;
}

/** Whether a stock's cards are away on purpose. NVIDIA's tools take all of them or none, and leave other vendors' alone. */
function isStopped({ vendor, isDown, devices }: Stock, work: Maintenance | undefined, { node }: Subject): boolean {
  if (vendor !== 'NVIDIA') return false;
  // While cards are cut anew, their counts mean nothing.
  if (work) return isDown || (work.name === 'mig-change' && !work.isStuck);
  // HAMi and Volcano bring their own plugins, which the operator's labels do not stop.
  return isDown && isSetAside(node.record) && devices.every(({ card }) => card.pool !== undefined);
}

/** A new node that has yet to offer its first card. */
function isArriving({ node: { record, devices }, holders }: Subject, moment: Moment): boolean {
  return (
    holders.length === 0 && devices.every(({ card }) => card.missing) && moment.isWithin(STARTING_MS, record.createdAt)
  );
}

/** A node that has just come back offers no cards until its driver has loaded. */
function startingOrNot(trouble: Trouble, draft: Draft, { node: { record } }: Subject, moment: Moment): Draft {
  const { readySince, createdAt } = record;
  const isBare = trouble.stock.isDown && trouble.findings.every(({ isSymptom, severity }) => isSymptom ?? !severity);
  const hasReturned = readySince !== null && readySince - (createdAt ?? 0) > STARTING_MS;
  if (!isBare || !hasReturned || !moment.isWithin(STARTING_MS, readySince)) return draft;
  const summary = sentences(draft.summary, 'The node has just become ready, so its driver may still be starting.');
  return { ...draft, severity: 'WARNING', summary };
}
