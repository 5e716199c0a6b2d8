import fc from 'fast-check';
import { expect, it } from 'vitest';
import { claimsOf, whyRefused } from '../../src/access/jwt.js';
import { userOf } from '../../src/access/oidc/claims.js';

const issuerUrl = 'https://id.example.com';
const ANN = { sub: '17', email: 'ann@example.com', name: 'ann' };

it.each([
  [{}, 'https://id.example.com#17'],
  [{ usernameClaim: 'email' }, 'ann@example.com'],
  [{ usernameClaim: 'email', usernamePrefix: 'oidc:' }, 'oidc:ann@example.com'],
  [{ usernameClaim: 'name', usernamePrefix: '-' }, 'ann'],
  [{ requiredClaims: { name: 'ann' } }, 'https://id.example.com#17'],
])('names a user as Kubernetes does under %j', (rules, username) => {
  expect(userOf({ ...ANN, groups: ['unread'] }, { issuerUrl, ...rules })).toEqual({
    username,
    groups: ['system:authenticated'],
  });
});

it.each([
  ['ml', {}, ['ml']],
  [['ops', 'ml', 'system:masters'], {}, ['ml', 'ops']],
  [['system:masters'], { groupsPrefix: 'oidc:' }, ['oidc:system:masters']],
  [null, {}, []],
])('takes the groups %j under %j', (groups, rules, expected) => {
  const user = userOf({ ...ANN, groups }, { issuerUrl, groupsClaim: 'groups', ...rules });
  expect(user.groups).toEqual([...expected, 'system:authenticated']);
});

it.each([
  [{ email_verified: false }, { usernameClaim: 'email' }, 'has not verified'],
  [{ email_verified: 'true' }, { usernameClaim: 'email' }, 'has not verified'],
  [{}, { usernameClaim: 'upn' }, 'no name in its claim "upn"'],
  [{ name: 'system:admin' }, { usernameClaim: 'name', usernamePrefix: '-' }, 'is reserved'],
  [{ hd: 'other.com' }, { requiredClaims: { hd: 'example.com' } }, '"hd" does not have the required value'],
  [{ groups: [1] }, { groupsClaim: 'groups' }, 'neither text nor a list'],
  [{ _claim_names: { groups: 'src1' } }, { groupsClaim: 'groups' }, 'left your groups out'],
])('refuses %j under %j', (claims, rules, message) => {
  expect(() => userOf({ ...ANN, ...claims }, { issuerUrl, ...rules })).toThrow(message);
});

it('gives no system: name, however a prefix and a claim divide one', () => {
  const name = fc.constantFrom('system:masters', 'system:serviceaccount:a:b', 'system:');
  fc.assert(
    fc.property(name, fc.nat(6), (whole, cut) => {
      const [prefix, rest] = [whole.slice(0, cut), whole.slice(cut)];
      expect(() => userOf({ sub: rest }, { issuerUrl, usernamePrefix: prefix })).toThrow('is reserved');
      const { groups } = userOf({ ...ANN, g: rest }, { issuerUrl, groupsClaim: 'g', groupsPrefix: prefix });
      expect(groups).toEqual(['system:authenticated']);
    }),
  );
});

it('says that a refused token has expired only if it has', () => {
  const why = (claims) =>
    whyRefused(claimsOf(`e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`), 5_000);
  expect(why({ exp: 5, aud: 'vault' })).toBe('The token is not accepted. It has expired.');
  expect(why({ exp: 6, aud: ['vault'] })).toContain('Its audience, "vault", is the wrong one');
  expect(why({ exp: 6 })).toBe('The token is not accepted.');
  expect(why({ exp: 6, aud: { toString: 1 } })).toBe('The token is not accepted.');
  expect(why(null)).toBe('The token is not accepted.');
  expect(whyRefused(claimsOf('opaque'), 0)).toBe('The token is not accepted.');
});
