import { rowCount, type Cloud } from '../../../cloud/cloud.js';
import { buffersOf, type Reply } from '../call.js';

/** A longer text is encoded here, since encoding it would hold up the main thread. */
const LONGEST_TEXT = 2 ** 16;

export function binaryReply(chunks: Iterable<Uint8Array>, headers: Reply['headers'] = {}): Reply {
  // Copies, as a chunk may share its buffer with other chunks or with the next one to be written.
  const body = Array.from(chunks, (chunk) => new Uint8Array(chunk));
  return { headers: { 'Content-Type': 'application/octet-stream', ...headers }, body, transfer: buffersOf(body) };
}

export function jsonTextReply(text: string): Reply {
  const headers = { 'Content-Type': 'application/json' };
  return text.length > LONGEST_TEXT ? binaryReply([Buffer.from(text)], headers) : { headers, body: text };
}

export const jsonReply = (value: unknown): Reply => jsonTextReply(JSON.stringify(value));

/** A cloud as the JSON body of a request. */
export function requestBodyOf(cloud: Cloud): { points: number[][] } {
  const { positions, dimensions, colors } = cloud;
  const row = (_: unknown, index: number): number[] => [
    ...positions.subarray(3 * index, 3 * index + dimensions),
    ...(colors?.subarray(3 * index, 3 * index + 3) ?? []),
  ];
  return { points: Array.from({ length: rowCount(cloud) }, row) };
}
