import { METRES_PER_UNIT, type LengthUnit } from '../../cloud/cloud.js';
import { UP_AXES } from '../../cloud/orientation.js';

export const UP_OPTIONS = ['auto', ...UP_AXES] as const;
export type UpOption = (typeof UP_OPTIONS)[number];

export const UNIT_OPTIONS = Object.keys(METRES_PER_UNIT) as [LengthUnit, ...LengthUnit[]];

export const PROVIDERS = ['auto', 'cpu', 'cuda'] as const;
