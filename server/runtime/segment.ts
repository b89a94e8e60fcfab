import type { Cloud, Labelling, LengthUnit } from '../../cloud/cloud.js';
import type { UpAxis } from '../../cloud/orientation.js';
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

/** What was taken to be true of the input. All but `up` are for scenes alone. */
export interface Assumptions {
  up: UpAxis;
  units?: LengthUnit;
  unitsFrom?: 'option' | 'file' | 'inferred' | 'default';
  /** Whether the points' colours were used. */
  color?: boolean;
  storeys?: number;
  /** Points far from all others: each gets the label of the nearest, with confidence 0. */
  strays?: number;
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
