import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { turnUpright } from '../../cloud/orientation.js';
import { classColor } from '../../cloud/palette.js';
import { generateSample } from '../../cloud/samples.js';
import { binColor } from '../../server/web/paint.js';
import { describeWith } from '../support/needs.js';
import { API_KEY, MARKUP, replyTo, responseTo, upload, useViewer } from './browser.js';
import { covered, framesDrawn, watchCanvas } from './canvas.js';

function asText(positions: Float64Array): string {
  return Array.from({ length: positions.length / 3 }, (_, row) =>
    positions.subarray(3 * row, 3 * row + 3).join(' '),
  ).join('\n');
}

const sampleText = (name: string, points?: number) => asText(generateSample(name, points).positions);
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const countOf = (values: number[], wanted: number) => values.filter((value) => value === wanted).length;

describeWith(['chromium'], 'the viewer', () => {
  const viewer = useViewer();
  const texts = (selector: string) => viewer.page.locator(selector).allTextContents();
  const choose = (field: string, value: string) =>
    viewer.page.getByRole('combobox', { name: field }).selectOption(value);

  async function openChair(model?: string, name = 'chair.xyz') {
    const { page } = viewer;
    await watchCanvas(page);
    const reply = await replyTo(page, 'classify', () => upload(page, name, sampleText('chair')));
    return model ? replyTo(page, 'classify', () => choose('Model', model)) : reply;
  }

  it('classifies an uploaded object, and then labels its parts', async () => {
    const { page } = viewer;
    const { model, results } = await openChair();
    expect(model).toBe('scn-fast-modelnet40');
    expect(await texts('.caption > *')).toEqual(['chair.xyz', '2,048 points']);
    expect(await texts('#bars li')).toEqual(results[0].top.map(({ label, score }: any) => label + percent(score)));
    expect((await covered(page)).pixels).toBeGreaterThan(5000);

    await replyTo(page, 'segment', () => page.getByRole('radio', { name: 'Parts' }).check());
    await replyTo(page, 'segment', () => choose('Category', 'table'));
    expect(await page.locator('#bars').isVisible()).toBe(false);
    expect((await texts('#legend .name')).join()).toMatch(/^(table\/\w+,?)+$/);
  });

  it('labels a room, hides classes by the legend, and downloads the labels', async () => {
    const { page } = viewer;
    await watchCanvas(page);
    // Labels by height stand in for the untrained model's, which may be all of one class.
    const { positions } = generateSample('room', 12_000);
    const labels = Array.from({ length: 12_000 }, (_, row) =>
      positions[3 * row + 2] > 2.8 ? 0 : positions[3 * row + 2] > 1 ? 4 : 1,
    );
    const json = {
      classes: ['ceiling', 'floor', 'wall', 'table', 'chair'],
      labels,
      assumed: { up: 'z', units: 'm', unitsFrom: 'inferred' },
    };
    await page.route('**/v1/segment?*', (route) => route.fulfill({ json }), { times: 1 });
    await responseTo(page, 'segment', () => upload(page, 'office.xyz', asText(positions)));

    const entry = (label: number) => json.classes[label] + percent(countOf(labels, label) / labels.length);
    expect(await texts('#legend li')).toEqual([1, 4, 0].map(entry));
    expect(await texts('#assumed')).toEqual(['Taken as z up, units m (inferred).']);
    const pixelsOf = async (label: number) => (await covered(page, classColor(json.classes[label], label))).pixels;
    expect(await pixelsOf(0)).toBe(0);
    expect(await pixelsOf(4)).toBeGreaterThan(5000);
    await page.getByRole('checkbox', { name: 'chair' }).press('Space');
    expect(await pixelsOf(4)).toBe(0);
    expect(await pixelsOf(1)).toBeGreaterThan(5000);
    await page.getByRole('button', { name: 'Show all' }).click();
    expect(await pixelsOf(0)).toBeGreaterThan(5000);
    await page.getByRole('slider', { name: 'Cut' }).fill('50');
    expect(await pixelsOf(0)).toBe(0);

    const real = await replyTo(page, 'segment', () => choose('Units', 'm'));
    const found = real.classes.filter((_: string, label: number) => real.labels.includes(label));
    expect((await texts('#legend .name')).sort()).toEqual(found.sort());
    await choose('File format', 'csv');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download' }).click(),
    ]);
    expect(download.suggestedFilename()).toBe('office-labelled.csv');
    const [header, ...rows] = (await readFile(await download.path(), 'utf8'))
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    expect(rows.map((row) => Number(row[header.indexOf('label')]))).toEqual(real.labels);
  });

  it('shows the bins of a clicked point', async () => {
    const { page } = viewer;
    await openChair('bins');
    const box = (await page.locator('canvas').boundingBox())!;
    const [x, y] = [box.x + box.width / 2 + 20, box.y + box.height / 2 - 80];
    const { bins } = await replyTo(page, 'explain', () => page.mouse.click(x, y));
    const counts = Array.from({ length: 27 }, (_, bin) => countOf(bins.index, bin));
    const titles = await page
      .locator('.histogram li')
      .evaluateAll((bars) => bars.map((bar) => bar.getAttribute('title')));
    expect(titles).toEqual(counts.map((count, bin) => `Bin ${bin}: ${count}`));
    expect((await covered(page, binColor(counts.indexOf(Math.max(...counts))))).pixels).toBeGreaterThan(50);
    const ring = (await page.locator('#marker').boundingBox())!;
    expect(Math.hypot(ring.x + ring.width / 2 - x, ring.y + ring.height / 2 - y)).toBeLessThan(30);

    await page.getByRole('button', { name: 'Clear' }).click();
    expect((await framesDrawn(page)).at(-1)).toBe(2048);
    expect(await page.locator('#marker').isVisible()).toBe(false);
  });

  it('shows attention block by block, by keyboard', async () => {
    const { page } = viewer;
    await openChair('attention');
    const { attention } = await replyTo(page, 'explain', () => page.locator('canvas').press('Enter'));
    const range = (weights: number[]) =>
      [Math.min(...weights), Math.max(...weights)].map((weight) => `${(256 * weight).toFixed(2)}×`);
    expect(await texts('#views label')).toEqual(['Block 1', 'Block 2']);
    expect(await texts('.ramp span')).toEqual(range(attention[0]));
    expect((await framesDrawn(page)).at(-1)).toBe(256);
    const first = await covered(page);
    await page.getByRole('radio', { name: 'Block 1' }).press('ArrowRight');
    expect(await texts('.ramp span')).toEqual(range(attention[1]));
    expect(await covered(page)).not.toEqual(first);

    await page.getByRole('spinbutton').fill('7');
    expect((await replyTo(page, 'explain', () => page.keyboard.press('Enter'))).point).toBe(7);
    expect(await page.getByRole('radio', { name: 'Block 2' }).isChecked()).toBe(true);
  });

  it("shows the server's error for a dropped file, and recovers", async () => {
    const { page } = viewer;
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['ply\nformat ascii 1.0\nelement vertex'], 'broken.ply'));
      return transfer;
    });
    const { status, detail } = await replyTo(page, 'points', () =>
      page.dispatchEvent('body', 'drop', { dataTransfer }),
    );
    expect(status).toBe(400);
    expect(await page.getByRole('alert').textContent()).toBe(detail);
    await responseTo(page, 'classify', () => page.getByRole('button', { name: 'lamp' }).click());
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(await page.locator('#bars li').count()).toBe(5);
  });

  it('shows progress, and can cancel and try again', async () => {
    const { page } = viewer;
    await page.route('**/v1/classify?*', () => {}, { times: 1 });
    await page.getByRole('button', { name: 'table' }).click();
    await page.getByRole('progressbar', { name: 'Classifying' }).waitFor();
    await page.getByRole('button', { name: 'Cancel' }).click();
    expect(await page.getByRole('alert').textContent()).toBe('Cancelled.');
    await responseTo(page, 'classify', () => page.getByRole('button', { name: 'Try again' }).click());
    expect(await page.locator('#bars li').count()).toBe(5);
  });

  it('keeps markup in file and class names as text', async () => {
    const { page } = viewer;
    await openChair('markup-classes', `${MARKUP}.xyz`);
    expect(await texts('#file-name')).toEqual([`${MARKUP}.xyz`]);
    expect(await texts('#bars .name')).toContain(MARKUP);
    await responseTo(page, 'segment', () => page.getByRole('radio', { name: 'Parts' }).check());
    await responseTo(page, 'segment', () => choose('Model', 'markup-parts'));
    expect((await texts('#legend .name'))[0]).toContain(MARKUP);
    expect(await texts('#category option')).toEqual([MARKUP]);
    expect(await page.locator('main img').count()).toBe(0);
  });

  it('stands a cloud on the axis that the server took as up, and moves by keyboard', async () => {
    const { page } = viewer;
    await watchCanvas(page);
    const json = { results: [{ label: 'lamp', top: [{ label: 'lamp', score: 1 }], up: 'y' }] };
    await page.route('**/v1/classify?*', (route) => route.fulfill({ json }), { times: 1 });
    await responseTo(page, 'classify', () =>
      upload(page, 'lamp.xyz', asText(turnUpright(generateSample('lamp').positions, 'y'))),
    );
    const standing = await covered(page);
    expect(standing.height).toBeGreaterThan(2.5 * standing.width);

    await responseTo(page, 'classify', () => choose('Up axis', 'z'));
    const lying = await covered(page);
    expect(lying.height).toBeLessThan(1.5 * lying.width);
    for (const key of ['ArrowLeft', '-']) {
      await page.locator('canvas').press(key);
      expect((await covered(page)).width).not.toBe(lying.width);
      await page.keyboard.press('Home');
      expect((await covered(page)).width).toBe(lying.width);
    }
  });

  it('thins a large cloud while it moves, and draws nothing while it is still', async () => {
    const { page } = viewer;
    await watchCanvas(page);
    await responseTo(page, 'classify', () => upload(page, 'dense.xyz', sampleText('bottle', 160_000)));
    const settled = () => page.waitForFunction(() => pointsDrawn.at(-1) === 160_000).then(() => framesDrawn(page));
    await settled();
    await page.locator('canvas').press('ArrowLeft');
    await page.waitForFunction(() => pointsDrawn.includes(150_000));
    await settled();
    expect(await framesDrawn(page)).toEqual([]);
  });

  it("draws a file's own colours, unless they are all the same", async () => {
    const { page } = viewer;
    await watchCanvas(page);
    const openColored = (colorOf: (row: number) => number[]) => {
      const points = Array.from({ length: 200 }, (_, row) => [
        Math.cos(row),
        Math.sin(row),
        row / 100,
        ...colorOf(row),
      ]);
      return responseTo(page, 'classify', () => upload(page, 'tube.json', JSON.stringify({ points })));
    };
    await openColored((row) => [255, row % 2 ? 255 : 0, 255]);
    expect((await covered(page, [255, 255, 255])).pixels).toBeGreaterThan(1000);
    await openColored(() => [255, 255, 255]);
    expect((await covered(page, [255, 255, 255])).pixels).toBe(0);
  });

  it('gives 2D points to a 2D model, on a phone', async () => {
    const { page } = viewer;
    await page.setViewportSize({ width: 360, height: 640 });
    const points = Array.from({ length: 100 }, (_, i) => [Math.cos(i), 2 * Math.sin(i)]);
    const { model } = await replyTo(page, 'classify', () =>
      upload(page, `${'long'.repeat(30)}.json`, JSON.stringify({ points })),
    );
    expect(model).toBe('digits');
    expect(await page.getByRole('radio', { name: 'Scene' }).isDisabled()).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it('remembers the API key for the tab, and asks again after a wrong one', async () => {
    const { page } = viewer;
    const samples = page.getByRole('button', { name: 'chair' });
    await page.reload();
    await samples.waitFor();

    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await page.getByRole('dialog').press('Escape');
    expect(await page.getByRole('alert').textContent()).toBe('This server needs an API key.');
    await page.getByRole('button', { name: 'Try again' }).click();
    const key = page.getByLabel('API key', { exact: true });
    await key.fill('wrong');
    await key.press('Enter');
    await page.getByText('did not accept that key').waitFor();
    await key.fill(API_KEY);
    await key.press('Enter');
    await samples.waitFor();
  });
});
