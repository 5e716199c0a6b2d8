import { describe, expect, it } from 'vitest';
import { serve } from '../../support/cli.js';
import { placedNode } from '../../support/objects/topology-objects.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { scratchFolder } from '../../support/servers/processes.js';

const padded = (number, digits) => String(number).padStart(digits, '0');

/** What is in the window, in order: each heading's text, and each tile's name. */
const inView = (page) =>
  page
    .locator('.grid-window > *')
    .evaluateAll((all) =>
      all
        .filter((it) => it.getBoundingClientRect().bottom > 0 && it.getBoundingClientRect().top < innerHeight)
        .map((it) => it.ariaLabel ?? it.innerText.replace(/\s+/g, ' ')),
    );

describe.runIf(hasChromium)('the grouped map', { timeout: 180_000 }, () => {
  it('puts nodes under their domains, and draws only what is in view among 5,000', async () => {
    // A rack's nodes are not neighbours by name.
    const [racks, size] = [277, 18];
    const nameOf = (index) => `gpu-${padded(index, 4)}`;
    const items = Array.from({ length: 5_000 }, (_, index) =>
      placedNode(nameOf(index), index < racks * size ? { rack: `r${padded(index % racks, 3)}` } : {}, 4),
    );
    const whole = [
      ...Array.from({ length: racks }, (_, rack) => [
        `r${padded(rack, 3)} 72 of 72 cards empty`,
        ...Array.from({ length: size }, (_, at) => nameOf(rack + at * racks)),
      ]).flat(),
      'No rack 56 of 56 cards empty',
      ...items.slice(racks * size).map(({ metadata }) => metadata.name),
    ].join('|');
    const { url } = await serve(['--snapshot', scratchFolder().write('fleet.json', { kind: 'List', items })]);
    const { page, errors } = await openBrowser();
    await page.goto(`${url}/#/nodes`);
    await page.getByLabel('Group by', { exact: true }).selectOption('Group by another label');
    await page.getByLabel('Label key to group by').fill('rack');
    await page.getByRole('heading', { name: 'r000' }).waitFor();
    expect(page.url()).toContain('group=rack');

    for (const [share, heading] of [
      [0, 'r000'],
      [0.5, 'r139'],
      [1, 'No rack'],
    ]) {
      await page.locator('.grid').evaluate((grid, at) => scrollTo(0, grid.offsetHeight * at), share);
      await page.getByRole('heading', { name: heading }).waitFor();
      await expect.poll(async () => whole.includes((await inView(page)).join('|'))).toBe(true);
      expect((await inView(page)).length).toBeGreaterThan(15);
      expect(await page.locator('.tile').count()).toBeLessThan(80);
    }
    expect(errors).toEqual([]);
  });

  it("is reached from a node's page, which says where the node sits", async () => {
    const { url } = await serve(['--demo']);
    const { page, errors, screenshot } = await openBrowser();
    await page.goto(`${url}/#/node/demo-eks/ip-10-0-42-12.ec2.internal`);
    await expect.poll(() => page.locator('main').innerText()).toMatch(/Pool\s+inference\s+Spot\s+Yes/);
    await page.goto(`${url}/#/node/demo/dgx-h200-01`);
    await page.getByRole('link', { name: 'leaf-a2' }).waitFor();
    await screenshot('node-place');
    await page.getByRole('link', { name: 'leaf-a2' }).click();
    await page.getByRole('heading', { name: /zone-a \/ spine-a \/\s*leaf-a1/ }).waitFor();
    expect(await page.getByLabel('Group by', { exact: true }).inputValue()).toBe('fabric.topograph.run/tier-0');
    await page.locator('a.cell').first().waitFor();
    await screenshot('map-grouped');
    expect(errors).toEqual([]);
  });
});
