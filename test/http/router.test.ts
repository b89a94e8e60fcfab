import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { expect, it, onTestFinished } from 'vitest';
import { holdOrders, http, rowsOf, until, useTinyModels } from './fixtures.js';

useTinyModels();
const headers = { 'Content-Type': 'application/json', 'X-API-Key': 'key' };
const classify = { method: 'POST', headers, body: JSON.stringify({ points: rowsOf('chair', 200) }) };

it("works inside another app, from before it is ready until it is closed, and leaves the app's routes alone", async () => {
  const loads = holdOrders('load');
  const router = http.createRouter({ workers: 1, provider: 'cpu', apiKey: 'key', logLevel: 'silent' });
  const app = express()
    .use('/clouds', router)
    .use('/parsed', express.json(), router)
    .get('/clouds/own', (_request, response) => void response.send('mine'));
  const server = app.listen(0, '127.0.0.1');
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await router.close();
  });
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const statusOf = async (path: string, init?: RequestInit) => (await fetch(url + path, init)).status;

  const early = statusOf('/clouds/v1/classify', classify);
  await until(() => expect(loads.held).not.toHaveLength(0));
  expect([await statusOf('/clouds/v2/health/live'), await statusOf('/clouds/v2/health/ready')]).toEqual([200, 400]);
  loads.release();
  await router.ready;
  expect([await early, await statusOf('/clouds/v2/health/ready')]).toEqual([200, 200]);

  expect(await (await fetch(`${url}/clouds/own`)).text()).toBe('mine');
  expect([await statusOf('/clouds/v1/models'), await statusOf('/clouds/docs/start.js')]).toEqual([401, 200]);
  expect(await (await fetch(`${url}/parsed/v1/classify`, classify)).text()).toContain('before any body parser');

  await router.close();
  expect(await statusOf('/clouds/v1/classify', classify)).toBe(503);
});
