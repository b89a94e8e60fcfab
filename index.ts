export type { Cloud, Labelling, LengthUnit } from './cloud/cloud.js';
export { InputError } from './cloud/errors.js';
export { cloudFromRows, readCloud, readCloudFile } from './cloud/read.js';
export { generateSample } from './cloud/samples.js';
export { encodeLabelled, writeLabelledFile } from './cloud/write.js';

export { readModel } from './server/runtime/catalog.js';
export { classify, type Classification, type ClassifyOptions, type ClassifyReply } from './server/runtime/classify.js';
export { explain, type Explanation } from './server/runtime/explain.js';
export { loadModel } from './server/runtime/load.js';
export type { Model } from './server/runtime/model.js';
export { segment, type Segmentation, type SegmentOptions } from './server/runtime/segment.js';
export type { Session, SessionOptions } from './server/runtime/session.js';

export { createRouter, serve } from './server/http/index.js';

export { evaluate, type EvaluateOptions, type Evaluation } from './evaluate.js';
export { exportOnnx, type ExportOptions } from './export/index.js';
export { readCheckpoint, type Checkpoint } from './model/checkpoint.js';
export type { ModelMetadata } from './model/metadata.js';
export { train, type TrainOptions } from './train.js';

export { attentionalBlock } from './model/networks/ascn.js';
export { mlp, rawChannels } from './model/networks/layers.js';
export { shapeContextBlock } from './model/networks/scn.js';
export type { Bins, Network, Ops } from './model/ops.js';
