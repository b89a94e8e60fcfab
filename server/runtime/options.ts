import { METRES_PER_UNIT, type LengthUnit } from '../../cloud/cloud.js';
import { UP_AXES } from '../../cloud/orientation.js';

export const UP_OPTIONS = ['auto', ...UP_AXES] as const;
export type UpOption = (typeof UP_OPTIONS)[number];

export const UNIT_OPTIONS = Object.keys(METRES_PER_UNIT) as [LengthUnit, ...LengthUnit[]];

export const PROVIDERS = ['auto', 'cpu', 'cuda'] as const;

/** `auto` takes the provider's fast precision where the model's `precisions` allow it. */
export const PRECISION_OPTIONS = ['auto', 'fp32'] as const;
export type PrecisionOption = (typeof PRECISION_OPTIONS)[number];
