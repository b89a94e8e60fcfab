import { apiKey, askForKey } from './key.js';

/** How a request is stopped, and where it tells how far it is. */
export interface Progress {
  signal: AbortSignal;
  /** Without a share, the step's length is unknown. */
  report(step: string, share?: number): void;
}

export interface ApiRequest {
  /** What the server is doing, in words. */
  step: string;
  /** Relative, so that the viewer works wherever the router is mounted. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  file?: File;
}

/** XMLHttpRequest, because `fetch` cannot report an upload's progress. */
function send({ step, path, query = {}, file }: ApiRequest, { signal, report }: Progress): Promise<XMLHttpRequest> {
  signal.throwIfAborted();
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const xhr = new XMLHttpRequest();
  xhr.open(file ? 'POST' : 'GET', given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path);
  xhr.responseType = 'blob';
  const key = apiKey();
  // Not `Authorization`, which a gateway in front of the server may use for its own login.
  if (key) xhr.setRequestHeader('X-API-Key', key);
  xhr.upload.onprogress = ({ loaded, total }) => report('Uploading', loaded / total);
  xhr.upload.onload = () => report(step);
  xhr.onprogress = ({ loaded, total }) => report(step, total > 0 ? loaded / total : undefined);
  signal.addEventListener('abort', () => xhr.abort());

  // An upload carries the file's name, which tells the formats that have no signature.
  const upload = new FormData();
  if (file) upload.append('file', file);
  report(step);
  return new Promise((resolve, reject) => {
    xhr.onload = () => resolve(xhr);
    xhr.onabort = () => reject(signal.reason);
    xhr.onerror = () => reject(new Error('The server could not be reached, or it broke off the request.'));
    xhr.send(file && upload);
  });
}

async function problemDetail(xhr: XMLHttpRequest): Promise<string> {
  // A proxy's error page is not a problem document.
  const isProblem = xhr.getResponseHeader('Content-Type')?.startsWith('application/problem+json');
  if (isProblem) return JSON.parse(await (xhr.response as Blob).text()).detail;
  return `The server answered ${xhr.status} ${xhr.statusText}`.trim();
}

/** The reply's body. Asks for an API key where one is needed, and throws the server's message on any other error. */
export async function request(details: ApiRequest, progress: Progress): Promise<Blob> {
  let xhr = await send(details, progress);
  while (xhr.status === 401) {
    if (!(await askForKey())) throw new Error('This server needs an API key.');
    xhr = await send(details, progress);
  }
  if (xhr.status !== 200) throw new Error(await problemDetail(xhr));
  return xhr.response;
}

/** Reads a reply, unless its request has been superseded meanwhile. */
export async function readReply<T>(reading: Promise<T>, { signal }: Progress): Promise<T> {
  const reply = await reading;
  signal.throwIfAborted();
  return reply;
}
