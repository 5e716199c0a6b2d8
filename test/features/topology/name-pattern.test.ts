import { describe, expect, it } from 'vitest';
import { nameMatcher } from '../../../src/features/topology/name-pattern.js';

describe("a HyperNode's pattern", () => {
  it.each([
    ['gpu-0[0-7]', 'x-gpu-031', 'gpu-08'],
    ['^gpu-0[0-7]$', 'gpu-07', 'gpu-071'],
    [String.raw`\Agpu\z`, 'gpu', 'agpuz'],
    ['^n[[:digit:]]+$', 'n12', 'nd'],
    ['^[^[:digit:]]$', 'a', '1'],
    ['^[]a]$', 'a', 'b'],
    [String.raw`^\pL\Q.\E$`, 'a.', 'ab'],
    ['^(ab+){20}$', 'ab'.repeat(20), 'ab'.repeat(19)],
    [String.raw`(?i)^GPU-[A-C]\D$`, 'gpu-bx', 'gpu-b1'],
    [String.raw`^(?P<rack>r\d)-(a|b)$`, 'r1-b', 'r1-c'],
    [String.raw`^(\d+-)+i-[0-9a-f]{17}$`, '1-2-i-0123456789abcdef0', '1-2-i-0123456789abcdef'],
    ['^(a|b)*c{2,20}d{1,}$', `ab${'c'.repeat(20)}dd`, `ab${'c'.repeat(21)}d`],
  ])('%s matches %s and not %s', (pattern, yes, no) => {
    expect([yes, no].map(nameMatcher(pattern))).toEqual([true, false]);
  });

  // On a backtracking engine, none of these would end.
  it.each([
    '^(a+)+$',
    '^(a|a)*$',
    '^(a|aa){1,8}(a*)*$',
    `^${'a?'.repeat(100)}${'a'.repeat(100)}$`,
    `^${'.*'.repeat(30)}a$`,
  ])('ends on a name that nearly matches %s', (pattern) => {
    expect([`${'a'.repeat(200)}b`, 'a'.repeat(100)].map(nameMatcher(pattern))).toEqual([false, true]);
  });

  it.each([
    ['gpu-(', 'missing closing )'],
    ['gpu-[0', 'missing closing ]'],
    [String.raw`(a)\1`, 'invalid escape sequence'],
    ['a(?=b)', 'unsupported Perl syntax'],
    ['(abc+){1000}', 'counts are too large'],
    ['a'.repeat(1025), 'longer than 1024'],
  ])('is refused with the reason (%#)', (pattern, reason) => {
    expect(() => nameMatcher(pattern)).toThrow(reason);
  });
});
