import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ROOT, serve } from '../../support/cli.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { freePorts, scratchFolder, startProcess } from '../../support/servers/processes.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';
import { countedPod, operatorNode } from '../../web/operator-cluster.js';

/** Runs one of the root's tools in the example's folder, as its own scripts do. */
function tool(name, args, gatewayUrl) {
  const running = startProcess(process.execPath, [join(ROOT, 'node_modules/.bin', name), ...args], {
    cwd: join(ROOT, 'examples/react'),
    env: { PATH: process.env.PATH, NO_COLOR: '1', GPUGRAPH_URL: gatewayUrl },
  });
  onTestFinished(async () => void (await running.stop()));
  return running;
}

/** Builds the page, and serves it in front of a gateway. */
async function openExample(gatewayUrl) {
  const output = ['--outDir', scratchFolder().path, '--configLoader', 'native'];
  expect(await tool('vite', ['build', ...output], gatewayUrl).exited).toMatchObject({ code: 0 });
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const preview = tool('vite', ['preview', ...output, '--host', '127.0.0.1', '--port', String(port)], gatewayUrl);
  await preview.until(async () => (await fetch(url)).ok);
  const browser = await openBrowser();
  await browser.page.goto(url);
  return browser;
}

describe('the React example', { timeout: 240_000 }, () => {
  it('has the code that its own codegen.yml generates from a gateway', async () => {
    const { url } = await serve(['--snapshot', scratchFolder().write('cluster.json', operatorNode('l4-01'))]);
    const check = tool('graphql-codegen', ['--config', 'codegen.yml', '--check'], url);
    expect(await check.exited).toMatchObject({ code: 0 });
  });

  it.runIf(hasChromium && hasControlPlane)(
    'stays right through changes, a silent path and a lost cluster',
    async () => {
      const kube = await startControlPlane();
      onTestFinished(kube.stop);
      // More nodes than one piece of a live view holds.
      const small = Array.from({ length: 260 }, (_, i) => operatorNode(`l4-${i}`));
      const spec = { terminationGracePeriodSeconds: 0 };
      const [train, serving] = await kube.createAll([
        countedPod('train', 'h100-01', 3, { spec }),
        countedPod('serving', 'h100-01', 1, { spec }),
        operatorNode('h100-01'),
        ...small,
      ]);
      const config = scratchFolder().write('config.yaml', { auth: 'kubernetes', accessCacheMs: 300_000 });
      const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--config', config]);
      const path = await startProxy(Number(new URL(gateway.url).port));
      const { page, text, click, errors, screenshot } = await openExample(`http://127.0.0.1:${path.port}`);
      const shown = (name) => expect.poll(() => text('region', name));

      await shown('Nodes').toMatch(/^Nodes Not connected.*(token|Forbidden)/i);
      await page.getByLabel('Token').fill(kube.tokens.admin);
      await click('button', 'Use token');
      await shown('Nodes').toMatch(
        /^Nodes Node Cluster Empty cards h100-01 test 4 of 8 l4-0 .* The first 25 of 261\.$/,
      );
      await shown('Jobs').toMatch(/research\/train RUNNING 3 0 \d+\/\d+\/\d{4}.* research\/serving RUNNING 1/);
      await shown('Health issues').toBe('Health issues None.');

      // A hidden page does not poll, so each query that is sent has another cause.
      await page.evaluate(() => void Object.defineProperty(document, 'hidden', { value: true }));
      const queries = [];
      page.on(
        'request',
        (request) => request.method() === 'POST' && queries.push(request.postDataJSON().operationName),
      );
      await page.getByText('h100-01', { exact: true }).click();
      await shown('Nodes').toContain('Cards: 8 usable, 0 unhealthy Memory: 326,236 MiB free of 652,472 MiB');

      await kube.delete(train);
      await kube.call('PATCH', '/api/v1/nodes/l4-7/status', { status: { allocatable: { 'nvidia.com/gpu': '1' } } });
      await shown('Jobs').not.toContain('train');
      // Had one answer wiped out the other in the cache, that query would have been sent again by now.
      expect(queries).toEqual(['NodeCards', 'NodeMemory']);
      await shown('Health issues').toContain('FAULT l4-7');
      await screenshot('react-example');
      await page.getByLabel('Search').fill('l4-25');
      await shown('Nodes').toMatch(/Empty cards l4-25 test 2 of 2( l4-25\d test 2 of 2){10}$/);
      await page.getByLabel('Search').fill('');
      await shown('Jobs').toContain('research/serving');
      expect(errors).toEqual([]);

      path.stall();
      await shown('Jobs').toMatch(/Not connected, and trying again.*research\/serving/);
      await kube.delete(serving);
      await kube.create(countedPod('late', 'h100-01', 2));
      path.cut();
      path.mend();
      await shown('Jobs').toMatch(/^Jobs Job State Holds Waits for Created research\/late RUNNING 2 0 [^a-z]*$/);
      await shown('Nodes').toMatch(/^Nodes Node .* The first 25 of 261\.$/);

      await kube.stopApiServer();
      await shown('Jobs').toMatch(/The cluster test is not live.*research\/late/);
      await page.emulateMedia({ colorScheme: 'dark' });
      await page.setViewportSize({ width: 375, height: 700 });
      await screenshot('react-example-stale');
    },
  );
});
