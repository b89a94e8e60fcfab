import { metadataOf, type Checkpoint } from '../model/checkpoint.js';
import type { HostPoints } from '../model/geometry/host.js';
import type { Network } from '../model/ops.js';
import { encodeModel } from './file.js';
import { Graph } from './graph.js';
import { lowerFeatures, type Lowering } from './lower/features.js';
import { graphContext } from './lower/graph-context.js';
import { hostContext, type Feeds } from './lower/host-context.js';
import type { Precision } from './precision.js';
import { programOf } from './program.js';
import { optimize } from './rewrites/index.js';

export interface ExportOptions {
  precision?: Precision;
  /** The function of a custom network. */
  network?: Network;
}

/** One self-contained ONNX file: points in, probabilities out, standard operators only. */
export function exportOnnx(checkpoint: Checkpoint, { precision = 'fp32', network }: ExportOptions = {}): Uint8Array {
  const program = optimize(programOf(checkpoint, network));
  return exportProgram({ program, metadata: metadataOf(checkpoint.settings), precision });
}

export function exportProgram(lowering: Lowering): Uint8Array {
  const { program, metadata, precision } = lowering;
  const g = new Graph();
  lowerFeatures(g, graphContext(g, program, metadata), lowering);
  return encodeModel(g, metadata, precision === 'fp32' ? program : undefined);
}

export interface HostVariant {
  onnx: Uint8Array;
  /** Every input but `category`. */
  feedsFor(batch: HostPoints[]): Feeds;
}

/** The same function as the exported file, for our own runtime: its geometry is computed in TypeScript. */
export function exportHostVariant(lowering: Lowering): HostVariant {
  const g = new Graph();
  const context = hostContext(g, lowering.program.steps);
  lowerFeatures(g, context, lowering);
  return { onnx: encodeModel(g), feedsFor: context.feedsFor };
}
