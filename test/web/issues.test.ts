import { expect, it } from 'vitest';
import { cardStateWith, marked, withIssues } from '../../src/web/dashboard/health/issues.js';
import { markOf } from '../../src/web/dashboard/map/card-look.js';

const issue = (severity, kind, code = null) => ({ id: kind, severity, kind, code });

it("a node's troubles gain what only its issues tell, worst first, and planned work before its effects", () => {
  const [cordoned, missing] = [
    ['warn', 'Cordoned'],
    ['bad', '8 missing'],
  ];
  const texts = (troubles, ...issues) => withIssues(troubles, issues).map(([, text]) => text);
  expect(texts([cordoned], issue('FAULT', 'CARD_ERROR', 79))).toEqual(['Card error 79', 'Cordoned']);
  expect(texts([missing], issue('FAULT', 'CARDS_MISSING'))).toEqual(['8 missing']);
  expect(texts([], issue('WARNING', 'CARDS_MISSING'))).toEqual(['Missing cards']);
  expect(texts([missing], issue('PLANNED', 'MAINTENANCE'))).toEqual(['Maintenance', '8 missing']);
});

it('nothing that an issue hits looks well, and nothing looks better for it', () => {
  expect(marked(['good', 'Running'], 'FAULT')).toEqual(['bad', 'Running, health fault']);
  expect(marked(['warn', 'Pending'], 'PLANNED')).toEqual(['warn', 'Pending, planned work']);
  expect(cardStateWith(['good', 'Healthy'], [issue('FAULT', 'CARD_ERROR', 48)])).toEqual(['bad', 'Card error 48']);
  expect(markOf({ healthy: true, usable: true }, 1, false, true)).toBe('erring');
});
