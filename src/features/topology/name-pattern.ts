// Go's regular expressions (RE2), for matching the names of objects in linear time.
import { RE2JS } from 're2js';

const MAX_PATTERN_LENGTH = 1_024;
/** A match takes time in proportion to this. A counted repeat is compiled as so many copies. */
const MAX_INSTRUCTIONS = 2_000;
const MAX_NAME_LENGTH = 253;

/** Tests a name against a pattern, which is not anchored. Throws an error that says why a pattern cannot be run. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new Error(`it is longer than ${MAX_PATTERN_LENGTH} characters`);
  const expression = RE2JS.compile(pattern);
  if (expression.programSize() > MAX_INSTRUCTIONS) throw new Error('its counts are too large');
  return (name) => name.length <= MAX_NAME_LENGTH && expression.test(name);
}
