// Installs gpugraph in empty folders, in each way that the manual gives. Run it with `npm run check:install`.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSchema } from 'graphql';
import { expect, it, onTestFinished } from 'vitest';
import { clientOf } from '../support/client.js';
import { scratchFolder, startProcess } from '../support/servers/processes.js';
import { find, installFromCondaForge, required } from '../support/setup/programs.js';

const node24 = required(
  find('node', [installFromCondaForge(['nodejs=24'])]),
  'Node 24 is missing: install micromamba, which fetches it from conda-forge.',
);
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/** Runs a command line on the given Node, without what `npm run` has told this process about the clone. */
function shell(command: string, cwd: string, node = process.execPath) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_(local_)?prefix)|NODE_ENV$)/.test(name),
  );
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const env = { ...Object.fromEntries(inherited), PATH: [dirname(node), ...path].join(delimiter) };
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
  return execFileSync('sh', ['-ec', command], { cwd, env: { ...env, ...quiet }, encoding: 'utf8', stdio: 'pipe' });
}

/** What a commit of the working tree would hold. */
function freshSources() {
  const { path } = scratchFolder();
  const files = shell('git ls-files -z --cached --others --exclude-standard', '.').split('\0');
  for (const file of files.filter((name) => existsSync(name))) cpSync(file, join(path, file));
  return path;
}

/** The version of each package under a folder, by its path there. */
function installedUnder(root: string, folder = 'node_modules') {
  if (!existsSync(join(root, folder))) return {};
  const names = readdirSync(join(root, folder))
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) =>
      name.startsWith('@') ? readdirSync(join(root, folder, name)).map((inner) => `${name}/${inner}`) : name,
    );
  return Object.assign(
    {},
    ...names.map((name) => ({
      [`${folder}/${name}`]: readJson(join(root, folder, name, 'package.json')).version,
      ...installedUnder(root, `${folder}/${name}/node_modules`),
    })),
  );
}

/** `npm ci --engine-strict` has shown that these suit the Node that runs the checks. */
const LOCKED = Object.fromEntries(
  Object.entries(readJson('package-lock.json').packages)
    .filter(([path, { dev }]) => path !== '' && !dev)
    .map(([path, { version }]) => [path, version]),
);

function install(source: string) {
  const project = scratchFolder();
  project.write('package.json', { private: true, type: 'module' });
  shell(`npm install --engine-strict '${source}'`, project.path);
  expect(readdirSync(join(project.path, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['gpugraph']);
  expect(installedUnder(join(project.path, 'node_modules/gpugraph'))).toEqual(LOCKED);
  return project;
}

async function expectToServeTheDemo(node: string, main: string) {
  const gateway = startProcess(node, [main, 'serve', '--demo', '--port', '0'], { env: {} });
  onTestFinished(async () => void (await gateway.stop('SIGKILL')));
  const url = await gateway.until(() => /(http:\S+)\/graphql\n/.exec(gateway.output.stdout)?.[1]);
  await gateway.until(async () => (await fetch(`${url}/readyz`)).ok);

  const pages = new Set();
  for (const page of [`${url}/`, `${url}/graphiql`]) {
    const response = await fetch(page, { redirect: 'manual' });
    const html = await response.text();
    const files = [...html.matchAll(/(?:src|href)="(\.\/assets\/[^"]+)"/g)].map(([, file]) => new URL(file, page));
    expect([page, response.status, files.length > 0]).toEqual([page, 200, true]);
    for (const file of files)
      expect([file.href, (await fetch(file, { method: 'HEAD' })).status]).toEqual([file.href, 200]);
    pages.add(html);
  }
  expect(pages.size).toBe(2);

  const client = clientOf(url);
  await gateway.until(async () => (await client.request('{ cardPrices { model } }')).data);
  const { devices } = await client.query(
    '{ devices(filter: { models: ["NVIDIA H200"] }, first: 1) { items { costPerHour } } }',
  );
  expect(devices.items).toEqual([{ costPerHour: 4.5 }]);
  const stream = await client.socket().subscribe('subscription { podChanged { type } }');
  await gateway.until(() => stream.events.length > 0);

  // These load libraries that the demo does not.
  const folder = scratchFolder();
  const kubeconfig = folder.write('config', { contexts: [{ name: 'old', context: { cluster: 'gone' } }] });
  expect(
    shell(`node '${main}' query --kubeconfig config --all-contexts '{ clusters { state } }'`, folder.path, node),
  ).toContain('UNREACHABLE');
  expect(shell(`node '${main}' top --url ${url}`, dirname(kubeconfig), node)).toContain('h100-1');
  expect((await gateway.stop()).code).toBe(0);
}

it('the packed file installs the locked versions, and works on this Node and on Node 24', async () => {
  const { path: destination } = scratchFolder();
  shell(`npm pack --silent --pack-destination '${destination}'`, '.');
  const project = install(join(destination, readdirSync(destination)[0]));

  project.write(
    'app.ts',
    `import { openGraph, type Response } from 'gpugraph';
    const graph = await openGraph({ demo: true, logLevel: 'silent' });
    const { data }: Response<{ capacity: { cards: number } }> = await graph.query('{ capacity { cards } }');
    console.log(data?.capacity.cards);
    await graph.stop();
    // @ts-expect-error A kubeconfig is a path.
    void (() => openGraph({ kubeconfig: 1 }));`,
  );
  shell(`'${resolve('node_modules/.bin/tsc')}' --strict --module nodenext --target es2023 app.ts`, project.path);
  const sdl = shell(`node -p "fs.readFileSync(require.resolve('gpugraph/schema.graphql'), 'utf8')"`, project.path);
  expect(buildSchema(sdl).getQueryType().getFields()).toHaveProperty('capacity');

  for (const node of [process.execPath, node24].filter(Boolean)) {
    await expectToServeTheDemo(node, join(project.path, 'node_modules/.bin/gpugraph'));
    expect(Number(shell('node app.js', project.path, node))).toBeGreaterThan(0);
  }
});

it('a git URL builds itself, and installs the locked versions', async () => {
  const repository = freshSources();
  shell(
    'git init -q && git add -A && git -c user.name=check -c user.email=check@example.invalid commit -qm Check',
    repository,
  );
  const project = install(`git+${pathToFileURL(repository)}`);
  expect(shell('npx --no gpugraph schema', project.path)).toContain('type Query');
  expect(shell('node_modules/.bin/kubectl-gpu --help', project.path)).toContain('Usage: kubectl gpu');
  expect(shell('node_modules/.bin/kubectl_complete-gpu nod', project.path)).toContain('nodes\n:4');
  await expectToServeTheDemo(process.execPath, join(project.path, 'node_modules/.bin/gpugraph'));
});

it.skipIf(!node24)("the Dockerfile's steps, run in folders instead of images, make a gateway", async () => {
  const context = freshSources();
  const admitted = [...readFileSync('.dockerignore', 'utf8').matchAll(/^!(.+)$/gm)].map(([, name]) => name);
  const stages = new Map();
  let [workdir, entrypoint] = ['', []];
  for (const [, instruction, rest] of readFileSync('Dockerfile', 'utf8').matchAll(/^([A-Z]+) (.*)$/gm)) {
    const words = rest.split(' ');
    if (instruction === 'FROM') {
      expect(words[0]).toMatch(/^node:24-/);
      stages.set(words[2], (workdir = scratchFolder().path));
    } else if (instruction === 'COPY') {
      const stage = words[0].startsWith('--from=') ? stages.get(words.shift().split('=')[1]) : undefined;
      const target = words.pop();
      mkdirSync(join(workdir, target), { recursive: true });
      for (const source of words) {
        if (!stage) expect(admitted).toContain(source);
        const from = stage ? source.replace('/app', stage) : join(context, source);
        cpSync(from, join(workdir, target, target.endsWith('/') ? source : ''), {
          recursive: true,
          verbatimSymlinks: true,
        });
      }
    } else if (instruction === 'RUN') {
      shell(rest, workdir, node24);
    } else if (instruction === 'ENTRYPOINT') {
      entrypoint = JSON.parse(rest);
    }
  }
  expect(installedUnder(workdir)).toEqual(LOCKED);
  await expectToServeTheDemo(node24, join(workdir, entrypoint[1]));
});
