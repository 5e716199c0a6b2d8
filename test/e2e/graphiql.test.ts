import { chromium } from 'playwright-core';
import { expect, inject, it, onTestFinished } from 'vitest';
import { serve } from '../support/cli.js';

const executablePath = inject('chromium');

it.runIf(executablePath)(
  'GraphiQL runs a query and receives an event, under a base path and with no other host',
  async () => {
    const gateway = await serve(['--demo', '--base-path', '/gpu']);
    const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    const [origins, errors] = [new Set(), []];
    page.on('request', (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on(
      'console',
      (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
    );
    const text = (name) => page.getByRole('region', { name }).innerText();

    async function runTab(name, answer) {
      await page.getByRole('button', { name, exact: true }).click();
      await expect.poll(() => text('Operation Editor')).toContain(name);
      await page.getByRole('button', { name: 'Run operation' }).click();
      await expect.poll(() => text('Result Window')).toMatch(answer);
      await page.screenshot({ path: `test-results/graphiql-${name}.png` });
    }

    await page.goto(`${gateway.url}/graphql`);
    await runTab('Overview', /"usableCards":\s\d+/);
    await runTab('PodEvents', /"podChanged":.*"type":\s"(ADDED|UPDATED|DELETED)"/s);
    await runTab('Costs', /"costPerHour":\s\d/);
    await runTab('CostEvents', /"podChanged":.*"costPerHour"/s);

    expect(await page.locator('.brand').innerText()).toContain('Simulated data');
    expect([...origins]).toEqual([new URL(gateway.url).origin]);
    expect(errors).toEqual([]);
  },
  120_000,
);
