// Prints the least milliseconds of a run's first steps: train-steps.ts OPTIONS STEPS
// It has a process of its own, since TensorFlow reads its number of threads only once.
import { train } from '../index.js';

const [options, steps] = process.argv.slice(2).map((text) => JSON.parse(text));
let [last, least] = [-Infinity, Infinity];
await train({
  ...options,
  onStep({ step }) {
    least = Math.min(least, performance.now() - last);
    last = performance.now();
    if (step <= steps) return;
    console.log(least);
    process.exit();
  },
});
