import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NONE } from '../../../src/base/values.js';
import { projectNode } from '../../../src/features/cards/providers/node-record.js';
import { DEFAULT_SETTINGS } from '../../../src/features/cards/providers/provider.js';
import { quarantineOf } from '../../../src/features/cards/providers/quarantine.js';
import { conditionFindings } from '../../../src/features/health/sources/conditions.js';
import { eventsIn, quarantineFindings } from '../../../src/features/health/sources/nvsentinel.js';
import { gravityOf, isWithdrawing, xidOf } from '../../../src/features/health/xids.js';
import { trimObject } from '../../support/kinds.js';
import { condition, operatorNode } from '../../support/objects/health-objects.js';

const recordOf = (object) => projectNode(object, 'c', DEFAULT_SETTINGS);

describe('XIDs', () => {
  it.each([
    ['application', [13, 31, 32, 43, 68, 69]],
    ['consequence', [45]],
    ['warning', [63, 92, 94, 109, 121, 144, 150, 154, 999]],
    ['fault', [46, 48, 54, 62, 64, 74, 79, 95, 110, 119, 120, 136, 140, 143, 151, 155, 156, 158]],
  ])('%s: %j', (judgement, codes) => {
    expect(codes.filter((code) => xidOf(code).judgement !== judgement)).toEqual([]);
  });

  it('rank by gravity and not by number, and no two alike', () => {
    const rising = [0, 45, 31, 154, 94, 155, 119, 48, 79];
    expect(rising.toSorted((a, b) => a - b).sort((a, b) => gravityOf(a) - gravityOf(b))).toEqual(rising);
    expect(new Set(Array.from({ length: 1000 }, (_, code) => gravityOf(code))).size).toBe(1000);
  });

  it('withdraw a card by other rules than those that make it a fault', () => {
    expect([32, 63, 94, 999, 13, 45, 109].map(isWithdrawing)).toEqual([true, true, true, true, false, false, false]);
  });
});

describe('NVSentinel', () => {
  const anyEntry = fc.record({
    codes: fc.array(fc.oneof(fc.nat(200).map(String), fc.constant('DCGM_FR_XID_ERROR')), { maxLength: 2 }),
    indexes: fc.array(fc.nat(15), { maxLength: 2 }),
    uuids: fc.array(
      fc.uuid().map((id) => `GPU-${id}`),
      { maxLength: 2 },
    ),
    text: fc
      .array(fc.constantFrom('ok', 'GPU:9', 'a;b', 'x;', '(PCI:0000:c4:00)', 'Action='))
      .map((words) => ['text', ...words].join(' ')),
    action: fc.constantFrom('NONE', 'RESTART_BM'),
  });

  it('a message gives back the entries that it was written from', () => {
    const written = ({ codes, indexes, uuids, text, action }) =>
      [
        ...codes.map((it) => `ErrorCode:${it}`),
        ...indexes.map((it) => `GPU:${it}`),
        'PCI:0000:c4:00.0',
        ...uuids.map((it) => `GPU_UUID:${it}`),
        text,
        `Recommended Action=${action};`,
      ].join(' ');
    fc.assert(
      fc.property(fc.array(anyEntry), (entries) => {
        expect(eventsIn('c', entries.map(written).join(''))).toMatchObject(
          entries.map(({ codes, indexes, uuids, action }) => ({ codes, indexes, uuids, action })),
        );
      }),
    );
  });

  it('an annotation of any shape is read, as an object or in a list', () => {
    const field = fc.oneof(
      fc.jsonValue(),
      fc.array(fc.record({ entityType: fc.constantFrom('GPU', 'GPU_UUID'), entityValue: fc.jsonValue() })),
    );
    const keys = ['checkName', 'errorCode', 'entitiesImpacted', 'message', 'recommendedAction'];
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...keys), field), (event) => {
        const [alone, listed] = [event, [event]].map((value) =>
          quarantineOf({ quarantineHealthEvent: JSON.stringify(value) }),
        );
        expect(alone).toEqual(listed);
        expect(quarantineFindings(alone).length).toBeGreaterThan(0);
      }),
    );
    expect(quarantineFindings(quarantineOf({ quarantineHealthEvent: '{' }))).toMatchObject([{ severity: 'FAULT' }]);
  });
});

describe("a node's record", () => {
  const anyCondition = fc.record(
    {
      type: fc.oneof(
        fc.constantFrom('Ready', 'XidCriticalError', 'AcceleratedHardwareReady', 'SysLogsXIDError'),
        fc.jsonValue(),
      ),
      status: fc.constantFrom('True', 'False', 'Unknown', true, false, 7),
      reason: fc.oneof(
        fc.json(),
        fc.jsonValue(),
        fc.nat().map((code) => `NvidiaXID${code}Error`),
      ),
      message: fc.oneof(fc.jsonValue(), fc.constant('x;'.repeat(5000))),
      lastTransitionTime: fc.constantFrom('2026-01-01T00:00:00Z', 'never'),
    },
    { requiredKeys: [] },
  );

  it('takes any conditions within a bounded size, and is the same after a heartbeat and in a snapshot', () => {
    fc.assert(
      fc.property(fc.array(anyCondition), (conditions) => {
        const record = recordOf(operatorNode('n', { conditions }));
        const beaten = operatorNode('n', { conditions: conditions.map((it) => ({ ...it, lastHeartbeatTime: 'now' })) });
        expect([recordOf(beaten), recordOf(trimObject('Node', beaten))]).toEqual([record, record]);
        expect(record.cards).toHaveLength(4);
        for (const { signal, xid = 1 } of record.conditions.flatMap(conditionFindings)) {
          expect(signal.message?.length ?? 0).toBeLessThan(4400);
          expect(xid).toBeLessThan(2 ** 31);
        }
      }),
    );
  });

  it("keeps nothing of a healthy node's conditions", () => {
    const conditions = [
      condition('KernelReady', 'True', 'KernelIsReady', 'Fine.'),
      condition('GpuEcc', 'False', 'Fine', 'Fine.'),
    ];
    expect(recordOf(operatorNode('n', { conditions })).conditions).toBe(NONE);
  });
});
