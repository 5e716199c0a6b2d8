import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { choiceOf, fragmentOf, routeOf } from '../../src/web/dashboard/routes.js';
import { graphiqlLink, linkedTabs } from '../../src/web/graphiql-link.js';

const text = fc.oneof(fc.string({ minLength: 1 }), fc.string({ minLength: 1, unit: 'grapheme' }));
const throughBrowser = (link) => new URL(link, 'http://localhost/gpu/').hash;

describe('a route', () => {
  it('survives the address bar, whatever its names hold', () => {
    fc.assert(
      fc.property(fc.array(text), fc.dictionary(text, text), (path, params) => {
        expect(routeOf(throughBrowser(fragmentOf({ path, params })))).toEqual({ path, params });
      }),
    );
  });

  it('leaves out empty parameters, and reads a stray percent sign as typed', () => {
    expect(fragmentOf({ path: ['nodes'], params: { search: '', model: undefined } })).toBe('#/nodes');
    expect(routeOf('#/node/50%?search=&model=a?b')).toEqual({ path: ['node', '50%'], params: { model: 'a?b' } });
    expect(routeOf('')).toEqual({ path: [], params: {} });
  });

  it.each([
    ['b', 'b'],
    [undefined, 'a'],
    ['other', 'a'],
    ['constructor', 'a'],
  ])('takes the choice %j as %j', (value, choice) => {
    expect(choiceOf({ a: 1, b: 2 }, value)).toBe(choice);
  });
});

describe('a link to GraphiQL', () => {
  it('carries its tabs unchanged', () => {
    fc.assert(
      fc.property(fc.array(fc.record({ query: text, variables: text })), (tabs) => {
        expect(linkedTabs(throughBrowser(graphiqlLink(tabs)))).toEqual(tabs);
      }),
    );
  });

  it.each(['', '#/', '#tabs=[]'])('has none in %j', (fragment) => {
    expect(linkedTabs(fragment)).toEqual([]);
  });

  it.each(['#tabs=', '#tabs=[{"query', '#tabs={}', '#tabs=[null]', '#tabs=[{"query":1,"variables":""}]'])(
    'is known to be broken in %j',
    (fragment) => {
      expect(linkedTabs(fragment)).toBeNull();
    },
  );
});
