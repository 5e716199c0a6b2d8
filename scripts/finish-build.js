// What the server's build needs beyond tsc: a command that can be run, the API's types, and the SDL as one file.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';
import { bundleCommand } from './bundle-command.js';

await bundleCommand();
for (const binary of Object.values(JSON.parse(readFileSync('package.json', 'utf8')).bin)) chmodSync(binary, 0o755);

// Only this file is public, so only it gets declarations.
const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync('src/index.ts', 'utf8'), {
  reportDiagnostics: true,
});
if (diagnostics.length > 0) throw new Error(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n'));
writeFileSync('dist/index.d.ts', outputText);

writeFileSync('dist/schema.graphql', execFileSync(process.execPath, ['dist/cli/main.js', 'schema']));
