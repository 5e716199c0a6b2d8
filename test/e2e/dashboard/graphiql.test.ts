import { describe, expect, it } from 'vitest';
import { graphiqlLink } from '../../../src/web/graphiql-link.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { serve } from '../../support/cli.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';
import { operatorNode } from '../../web/operator-cluster.js';

it.runIf(hasChromium)(
  'GraphiQL runs a query and receives an event, under a base path and with no other host',
  async () => {
    const gateway = await serve(['--demo', '--base-path', '/gpu']);
    const { page, click, origins, errors, screenshot } = await openBrowser();
    const text = (name) => page.getByRole('region', { name }).innerText();

    async function runTab(name, answer) {
      await click('button', name);
      await expect.poll(() => text('Operation Editor')).toContain(name);
      await page.getByRole('button', { name: 'Run operation' }).click();
      await expect.poll(() => text('Result Window')).toMatch(answer);
      await screenshot(`graphiql-${name}`);
    }

    await page.goto(`${gateway.url}/graphql`);
    await runTab('Overview', /"usableCards":\s\d+/);
    await runTab('PodEvents', /"podChanged":.*"type":\s"(ADDED|UPDATED|DELETED)"/s);
    await runTab('Costs', /"costPerHour":\s\d/);
    await runTab('CostEvents', /"podChanged":.*"costPerHour"/s);

    expect(await page.locator('.brand').innerText()).toContain('Simulated data');
    expect(origins()).toEqual([new URL(gateway.url).origin]);
    expect(errors).toEqual([]);
  },
  120_000,
);

describe.runIf(hasChromium)('GraphiQL', { timeout: 180_000 }, () => {
  /** On a quiet cluster, over a path that the test can cut. */
  async function open(...tabs) {
    const gateway = await serve(['--snapshot', scratchFolder().write('cluster.json', operatorNode('l4-01'))]);
    const path = await startProxy(Number(new URL(gateway.url).port));
    const url = `http://127.0.0.1:${path.port}`;
    const browser = await openBrowser();
    const { page, text, click } = browser;
    const linkTo = (...all) => `${url}/${graphiqlLink(all.map(([query, variables = '']) => ({ query, variables })))}`;
    const shown = (name) => expect.poll(() => text('region', name));
    async function show(name) {
      await click('button', name);
      await shown('Operation Editor').toContain(name);
    }
    const run = () => page.getByRole('button', { name: 'Run operation' }).click();
    await page.goto(linkTo(...tabs));
    return { ...browser, url, path, linkTo, shown, show, run };
  }

  it('tells the state of the connection, and why an operation has ended', async () => {
    const { page, path, shown, show, run, operations, screenshot } = await open(
      ['query Wrong { noSuchField }'],
      ['subscription Quiet { podAdded { type } }'],
      ['query Right { capacity { cards } }'],
    );
    const status = () => expect.poll(() => page.locator('.graphiql-status-bar-conn:visible').innerText());
    await show('Wrong');
    await run();
    await shown('Result Window').toContain('Cannot query field');
    await status().toBe('Connected');

    await show('Quiet');
    await run();
    await expect.poll(() => operations.length).toBe(1);
    await status().toBe('Connected');
    path.cut();
    await shown('Result Window').toMatch(/"message": "There is no connection to the gateway[^"]*" \} \]/);
    await show('Right');
    await run();
    await shown('Result Window').toMatch(/"message": "The gateway did not answer[^"]*" \} \]/);
    await status().toMatch(/^No answer from the gateway since \d/);
    await screenshot('graphiql-lost');

    path.mend();
    await status().toBe('Connected');
    await show('Quiet');
    await run();
    await expect.poll(() => operations.length).toBe(2);
    path.stall();
    await status().toMatch(/^No answer/);
    await shown('Result Window').toContain('The gateway has stopped answering');
  });

  it('underlines only variables that are wrong, sends a GET, and shows the rules of the schema', async () => {
    const query = (name) => `query ${name}($filter: NodeFilter!, $first: Int! = 5) {
      clusterNodes(filter: $filter, first: $first) { totalCount } }`;
    const { page, click, shown, show, run, screenshot } = await open(
      [query('Wrong'), '{ "filter": { "ready": 1 } }'],
      [query('Valid'), '{ "filter": { "ready": true } }'],
      [query('Lacking'), '{}'],
    );
    const complaints = () =>
      expect.poll(() => page.evaluate(() => globalThis.__MONACO?.editor.getModelMarkers({}).map((it) => it.message)));
    await complaints().toEqual([expect.stringContaining('Incorrect type')]);
    await show('Lacking');
    await complaints().toEqual(['Missing property "filter".']);
    await show('Valid');
    await complaints().toEqual([]);

    await page.getByRole('button', { name: /method/i }).click();
    await page.getByRole('menu').getByText('GET', { exact: true }).click();
    const sent = page.waitForRequest(/\/graphql\?query=query\+Valid/);
    await run();
    expect((await sent).method()).toBe('GET');
    await shown('Result Window').toContain('"totalCount": 1');

    await click('button', 'Show Documentation Explorer');
    await page.locator('.graphiql-doc-explorer-schema-root-row').first().click();
    await page.getByText('Null means "not known"').waitFor();
    await screenshot('graphiql-explorer');
  });

  it("keeps a link's edits, follows the next link, and leaves saved tabs alone", async () => {
    const { page, url, linkTo, shown, screenshot, errors } = await open(['query First { revision }']);
    const first = page.url();
    await shown('Operation Editor').toContain('First');
    await page.getByRole('region', { name: 'Operation Editor' }).click();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText(' # edited');
    await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).toContain('edited');
    await page.reload();
    await shown('Operation Editor').toContain('# edited');

    await page.goto(linkTo(['query Second { revision }']));
    await shown('Operation Editor').toContain('Second');
    await page.goBack();
    await shown('Operation Editor').toContain('# edited');
    await page.goto(first.slice(0, -20));
    await shown('Operation Editor').toContain('This link was cut short');

    await page.goto(`${url}/graphiql`);
    await shown('Operation Editor').toContain('Overview');
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/edited|Second/);
    // Each tab is what a pointer would meet at its middle.
    const tabs = await page.locator('.graphiql-tab-button').evaluateAll((buttons) =>
      buttons.map((button) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }),
    );
    expect(tabs).toEqual(Array(6).fill(true));

    const theme = () => expect.poll(() => page.locator('.graphiql-container').getAttribute('data-theme'));
    await theme().toBe('light');
    const dashboard = await page.context().newPage();
    await dashboard.goto(url);
    await dashboard.getByLabel('Theme').selectOption('dark');
    await theme().toBe('dark');
    await page.reload();
    await theme().toBe('dark');
    await shown('Operation Editor').toContain('Overview');
    await screenshot('graphiql-dark');
    await dashboard.getByLabel('Theme').selectOption('system');
    await theme().toBe('light');
    expect(errors).toEqual([]);
  });
});
