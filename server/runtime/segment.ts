import type { Cloud, Labelling, LengthUnit } from '../../cloud/cloud.js';
import type { Assumptions } from './assumptions.js';
import type { Model } from './model.js';
import { checkFit } from './objects.js';
import type { UpOption } from './options.js';
import { segmentParts } from './parts.js';
import { segmentScene } from './scene.js';

export interface SegmentOptions {
  up?: UpOption;
  /** The kind of object, in any letter case, for a parts model. */
  category?: string;
  /** Of a scene; overrides what its file states. */
  units?: LengthUnit;
  onProgress?(done: number, total: number): void;
}

export interface Segmentation extends Labelling {
  model: string;
  assumed: Assumptions;
}

/** A label for every row of the cloud, in order: of its parts where a category is given, otherwise of a scene. */
export async function segment(model: Model, input: Cloud, options: SegmentOptions = {}): Promise<Segmentation> {
  const parts = options.category !== undefined;
  const cloud = checkFit(model, parts ? 'parts' : 'scene', input);
  return {
    model: model.name,
    classes: model.metadata.labels,
    ...(await (parts ? segmentParts : segmentScene)(model, cloud, options)),
  };
}
