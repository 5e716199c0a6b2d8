// The example is built with the root's packages, so its own list has to be held to theirs.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

function packagesOf(folder) {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  return { ...dependencies, ...devDependencies };
}

it('the React example lists all that it imports, at the versions that it is tested with', () => {
  const listed = packagesOf('examples/react');
  expect(packagesOf('.')).toMatchObject(listed);
  const imports = readdirSync('examples/react/src', { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => [...readFileSync(`examples/react/src/${file}`, 'utf8').matchAll(/ from '([^']+)';/g)])
    .map(([, from]) => from);
  expect(imports).toContain('@apollo/client');
  const isListed = (from) => Object.keys(listed).some((name) => `${from}/`.startsWith(`${name}/`));
  expect(imports.filter((from) => !from.startsWith('./') && !isListed(from))).toEqual([]);
});
