// NVSentinel, the one monitor whose conditions name cards.
import type { Condition, QuarantineEvent } from '../../cards/model/conditions.js';
import { QUARANTINE_ANNOTATION } from '../../cards/providers/quarantine.js';
import type { Signal } from '../model.js';
import { xidFinding, type CardName, type Finding } from './finding.js';

/** Of one event, which nearly always has one. */
const MAX_CODES = 8;

const ADVICE = new Map([
  ['COMPONENT_RESET', 'Drain the node and reset the card.'],
  ['RESTART_VM', 'Drain the node and restart the VM.'],
  ['RESTART_BM', 'Drain the node and restart the machine.'],
  ['REPLACE_VM', 'Drain the node and replace it.'],
  ['RUN_FIELDDIAG', "Drain the node and run NVIDIA's field diagnostics."],
  ['RUN_DCGMEUD', "Drain the node and run DCGM's extended diagnostics."],
  ['CONTACT_SUPPORT', 'Ask support.'],
]);

/** The list of checks is open, so they are known by their reasons too. */
export function isNvSentinel({ type, reason }: Condition): boolean {
  return reason === `${type}IsNotHealthy` || /^(Gpu\w+Watch|SysLogs\w+)$/.test(type);
}

export function nvSentinelFindings({ type, message, since }: Condition): Finding[] {
  const events = eventsIn(type, message ?? '');
  const bare = { check: type, codes: [], uuids: [], indexes: [], message, action: null };
  return (events.length > 0 ? events : [bare]).flatMap((event) =>
    findingsOf(event, { source: type, message: event.message, since }),
  );
}

export function quarantineFindings(events: readonly QuarantineEvent[]): Finding[] {
  return events.flatMap((event) => {
    const message = [event.check, event.message].filter(Boolean).join(': ') || null;
    return findingsOf(event, { source: QUARANTINE_ANNOTATION, message, since: null });
  });
}

/** The entries of a condition's message. Each ends with its action, and its free text can have semicolons too. */
export function eventsIn(check: string, message: string): QuarantineEvent[] {
  const entries = message.split(/(?<=Recommended Action=\w{1,40});|;(?=\s*ErrorCode:)/).map((entry) => entry.trim());
  return entries.filter(Boolean).map((entry) => {
    // Codes and entities come first. The free text after them can look alike.
    const words = entry.split(' ');
    const end = words.findIndex((word) => !/^(ErrorCode|[A-Z_]+):\S+$/.test(word));
    const valuesOf = (name: string): string[] =>
      (end < 0 ? words : words.slice(0, end)).flatMap((word) =>
        word.startsWith(`${name}:`) ? word.slice(name.length + 1) : [],
      );
    return {
      check,
      codes: valuesOf('ErrorCode'),
      uuids: valuesOf('GPU_UUID'),
      indexes: valuesOf('GPU').flatMap((index) => (/^\d{1,4}$/.test(index) ? Number(index) : [])),
      message: entry,
      action: /Recommended Action=(\w+)$/.exec(entry)?.[1] ?? null,
    };
  });
}

function findingsOf(event: QuarantineEvent, signal: Signal): Finding[] {
  const check = event.check ?? 'checks';
  const advice = ADVICE.get(event.action ?? '') ?? null;
  const failed = { signal, kind: 'NODE_CONDITION', severity: 'FAULT', advice } as const;
  if (/Dcgm.*Connectivity/i.test(check))
    return [
      { ...failed, severity: 'WARNING', about: 'monitor', says: 'NVSentinel cannot reach DCGM.', isSymptom: true },
    ];

  const codes = event.codes.slice(0, MAX_CODES);
  // A switch's codes are of another catalogue.
  const isXid = !check.includes('SXID') && /XID|FallenOff/i.test(check);
  const xids = isXid ? codes.flatMap((code) => (/^[1-9]\d{0,3}$/.test(code) ? Number(code) : [])) : [];
  const cards = cardsOf(event);
  if (cards.length === 0 && !isXid && !check.startsWith('Gpu'))
    return [{ ...failed, about: 'cards', says: `It fails NVSentinel's ${check}.` }];

  return (cards.length > 0 ? cards : [undefined]).flatMap((card): Finding | Finding[] => {
    if (xids.length === 0) {
      const says = `fails NVSentinel's ${check}${codes.length > 0 ? ` with ${codes.join(', ')}` : ''}.`;
      return { ...failed, kind: 'CARD_ERROR', about: 'card', says, card };
    }
    return xids.map((xid) => {
      const finding = xidFinding(xid, signal, card);
      // It reports only what it holds fatal, and it has read the sub-code that a bare XID lacks.
      return finding.severity === 'WARNING'
        ? { ...finding, severity: 'FAULT', advice: advice ?? finding.advice }
        : finding;
    });
  });
}

function cardsOf({ uuids, indexes }: QuarantineEvent): CardName[] {
  if (uuids.length === 0) return indexes.map((index) => ({ uuid: null, index }));
  return uuids.map((uuid, i) => ({ uuid, index: indexes.length === uuids.length ? (indexes[i] ?? null) : null }));
}
