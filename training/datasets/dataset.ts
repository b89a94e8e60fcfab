import type { z } from 'zod';
import type { Cloud } from '../../cloud/cloud.js';
import type { Kind } from '../../cloud/frame.js';
import type { ModelMetadata } from '../../model/metadata.js';
import type { LabelSets } from '../label-sets.js';
import { datasetOptionsSchema } from './options.js';

export interface LabelledCloud {
  /** z-up */
  cloud: Cloud;
  /** For parts and scenes, [rows] indices into the dataset's labels; -1 where a point has none. */
  labels?: Int16Array;
  /** For scenes, [rows] each point's object where the data tells; -1 where it is in none. */
  instances?: Int32Array;
  /** For scenes, how many samples it gives to an epoch, where that is not to follow from its size. */
  draws?: number;
}

export interface Example {
  name: string;
  /** For objects; -1 for one that is of none of the classes. */
  label?: number;
  /** An object that is a real scan already, and needs no simulated one. */
  scanned?: boolean;
  /** For parts. */
  category?: number;
  /** For a judge: how many samples it gives to an epoch. */
  draws?: number;
  load(): Promise<LabelledCloud>;
}

export type SplitName = 'train' | 'validation' | 'test';

/** A class as a user's scans have it. */
export interface FoundClass {
  name: string;
  value: number;
  /** Points. */
  count: number;
}

export interface Dataset extends Pick<ModelMetadata, 'task' | 'labels' | 'codes' | 'categories' | 'card'> {
  dimensions: 2 | 3;
  /** For scenes whose kind is known, and which are z-up in their files' units or else in metres. */
  kind?: Kind;
  labelSets?: LabelSets;
  /** The classes that its usual mean IoU is taken over, where that is not all of them. */
  scoredClasses?: string[];
  /** For a user's scans: the field that was read, and what it holds for each of `labels`. */
  found?: { fields: string[]; classes: FoundClass[] };
  /** Empty where the dataset has no such split. */
  split(name: SplitName): Promise<Example[]>;
}

export type ReadingOptions = z.infer<typeof datasetOptionsSchema>;

export interface DatasetOptions extends ReadingOptions {
  task?: ModelMetadata['task'];
  /** The model that is to be fine-tuned or, with `scoring`, scored. */
  model?: Pick<ModelMetadata, 'labels' | 'codes'>;
  scoring?: boolean;
  /** Those of the model that is to be trained. One with `scale` is a judge, which has data of its own. */
  outputs?: ModelMetadata['outputs'];
  /** Its seed chooses the simulated rooms, and the card tells what it trains on. */
  recipe?: { seed?: number; trainedValidation?: number };
}

/** Gives undefined where the folder is not in its layout. */
export type DatasetReader = (folder: string, options: DatasetOptions) => Promise<Dataset | undefined>;
