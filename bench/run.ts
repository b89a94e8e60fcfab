// Times us beside the peers on the same cores, and prints the tables of docs/benchmarks.md.
import { cpus } from 'node:os';
import { Argument, Command, Option } from 'commander';
import { CORES } from './http/load.js';
import { aerial, smrfScores } from './suites/aerial.js';
import { cold } from './suites/cold.js';
import { growth } from './suites/growth.js';
import { instances } from './suites/instances.js';
import { peak } from './suites/peak.js';
import { peers } from './suites/peers.js';
import { sweep } from './suites/sweep.js';
import { training } from './suites/training.js';
import { Workbench } from './workbench.js';

const SUITES = { peers, sweep, growth, instances, peak, cold, aerial, smrfScores, training };

await new Command('npm run bench --')
  .addArgument(new Argument('[suites...]').choices(Object.keys(SUITES)).default(Object.keys(SUITES)))
  .addOption(new Option('--provider <provider>').choices(['cpu', 'cuda']).default('cpu'))
  .option('--seconds <seconds>', 'for each timing', Number, 1)
  .action(async (suites: (keyof typeof SUITES)[], { provider, seconds }) => {
    console.log(`${cpus()[0].model}, ${CORES} cores, Node ${process.version}, on ${provider.toUpperCase()}`);
    const bench = new Workbench(provider, seconds);
    try {
      for (const suite of suites) await SUITES[suite](bench);
    } finally {
      bench.close();
    }
  })
  .parseAsync();
