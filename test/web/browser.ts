import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium as launcher, type Browser, type Page, type Response } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { writeCheckpoint } from '../../model/checkpoint.js';
import { tinyCheckpoint, writeTinyModels, type TinyOptions } from '../support/models.js';
import { chromium } from '../support/needs.js';
import { startServer, type ServerProcess } from '../support/server.js';

export const API_KEY = 'key-for-the-viewer';
export const MARKUP = '<img src=x onerror=alert(1)>';

const EXTRA_MODELS: Record<string, TinyOptions> = {
  bins: { task: 'classify', architecture: 'scn', points: 256 },
  attention: { task: 'classify', architecture: 'ascn', points: 256 },
  digits: { task: 'classify', architecture: 'scn', dimensions: 2, labels: ['0', '1'] },
  'markup-classes': { task: 'classify', labels: [MARKUP, 'plain'] },
  'markup-parts': { task: 'parts', labels: [MARKUP, `${MARKUP}2`], categories: [{ name: MARKUP, parts: [0, 1] }] },
};

const FLAGS = [
  '--disable-gpu',
  '--enable-unsafe-swiftshader',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export interface Viewer {
  page: Page;
  url: string;
  /** The address of every request since the test began. */
  requested: string[];
}

/**
 * One server with untrained models and an API key, one browser, and for each test a new page that has the key.
 * A test also fails on an uncaught error, a breach of the content policy, or a request to another origin.
 */
export function useViewer(): Viewer {
  const viewer = {} as Viewer;
  let folder: string;
  let server: ServerProcess;
  let browser: Browser;
  let faults: string[];

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'shapecontext-web-'));
    await writeTinyModels(folder);
    for (const [name, options] of Object.entries(EXTRA_MODELS))
      await writeCheckpoint(join(folder, name), tinyCheckpoint(options));
    server = await startServer(['--workers', '1', '--provider', 'cpu', '--api-key', API_KEY], {
      SHAPECONTEXT_PRETRAINED: folder,
    });
    browser = await launcher.launch({ executablePath: chromium, args: FLAGS });
    viewer.url = server.url;
  });

  beforeEach(async () => {
    const page = (viewer.page = await browser.newPage({ viewport: { width: 900, height: 520 } }));
    [faults, viewer.requested] = [[], []];
    page.on('request', (request) => viewer.requested.push(request.url()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        faults.push(message.text());
    });
    await page.goto(viewer.url);
    await page.getByLabel('API key', { exact: true }).fill(API_KEY);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'chair' }).waitFor();
  });

  afterEach(async () => {
    await viewer.page.close();
    expect(faults).toEqual([]);
    expect(
      viewer.requested.filter((address) => new URL(address).origin !== viewer.url || address.includes(API_KEY)),
    ).toEqual([]);
  });

  afterAll(async () => {
    await Promise.all([browser?.close(), server?.stop()]);
    rmSync(folder, { recursive: true });
  });
  return viewer;
}

/** Does something that calls a route, and gives the response once the page has shown it. */
export async function responseTo(page: Page, route: string, action: () => Promise<unknown>): Promise<Response> {
  const [response] = await Promise.all([
    page.waitForResponse((reply) => new URL(reply.url()).pathname === `/v1/${route}`),
    action(),
  ]);
  await page.locator('#busy').waitFor({ state: 'hidden' });
  return response;
}

export async function replyTo(page: Page, route: string, action: () => Promise<unknown>) {
  return (await responseTo(page, route, action)).json();
}

export function upload(page: Page, name: string, text: string) {
  return page.locator('#file').setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) });
}
