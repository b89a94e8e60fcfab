import type { Program } from '../program.js';
import { maxBeforeRelu } from './max-before-relu.js';
import { mergeLinear } from './merge-linear.js';
import { narrowAttention } from './narrow-attention.js';
import { rewrite } from './rewrite.js';

/** Exact rewrites: they change the work, and the answer only by rounding. */
export function optimize(program: Program): Program {
  return [narrowAttention, mergeLinear, maxBeforeRelu].reduce(rewrite, program);
}
