import { pointCount } from '../../cloud/lattice.js';
import { Random } from '../../cloud/random.js';
import { encodeModel, readProgram } from '../../export/file.js';
import { Graph } from '../../export/graph.js';
import { runGeometry } from '../../export/lower/host-context.js';
import { stepOf, type Program } from '../../export/program.js';
import type { HostPoints, HostSelection } from '../../model/geometry/host.js';
import { readModel } from '../../runtime/catalog.js';
import { startEngine } from '../../runtime/engine.js';
import { bestTime, ms, printTable, type Workbench } from '../workbench.js';

const SIDE = 1024;

/** The multiply-adds of the dense layers and of attention, after the exact rewrites. */
function multiplyAdds(program: Program, values: Float32Array): number {
  const geometry = runGeometry(program.steps, { values, stride: 3, dimensions: 3 });
  const rowsOf = (id: number): number => {
    const { rows } = stepOf(program, id);
    if (rows === 'clouds') return 1;
    const of = geometry[rows] as HostPoints | HostSelection;
    return 'index' in of ? of.index.length : pointCount(of);
  };
  const sizeOf = (id: number): number => rowsOf(id) * stepOf(program, id).width;
  return program.steps.reduce((total, { op, id, inputs, width }) => {
    if (op === 'dense') return inputs.reduce((sum, input) => sum + sizeOf(input) * width, total);
    return op === 'attend' ? total + rowsOf(id) * (sizeOf(inputs[1]) + sizeOf(inputs[2])) : total;
  }, 0);
}

/** How much of one core's float32 matrix-product rate a whole request reaches. */
export async function peak(bench: Workbench): Promise<void> {
  const random = new Random(1);
  const data = new Float32Array(SIDE * SIDE).map(() => random.uniform());
  const g = new Graph();
  g.output('y', g.op('MatMul', [g.input('x', 'float32', [SIDE, SIDE]), g.weight('w', 'float32', data, [SIDE, SIDE])]), [
    SIDE,
    SIDE,
  ]);
  const engine = await startEngine(encodeModel(g), 'A matrix product', bench.provider, 1);
  const rate = SIDE ** 3 / (await bestTime(20, () => engine.run({ x: { data, dims: [SIDE, SIDE] } })));

  const clouds = bench.clouds(1024);
  const table: string[][] = [];
  for (const architecture of ['scn-fast', 'ascn', 'scn'] as const) {
    const model = `${architecture}-modelnet40`;
    const work = multiplyAdds(readProgram((await readModel(model)).onnx) as Program, clouds[0]);
    const job = { model, file: bench.save(clouds), batch: 1, provider: bench.provider, seconds: bench.seconds };
    const time = await bench.lanes.time({ ...job, up: 'z', threads: 1, precision: 'fp32' }, 1);
    table.push([`\`${architecture}\``, ms(work / 1e6), ms(time), `${((100 * work) / time / rate).toFixed(0)}%`]);
  }
  printTable(
    "Share of one core's peak, in float32",
    ['classifier', 'million multiply-adds', 'ms', `share of ${ms(rate / 5e5)} GFLOP/s`],
    table,
  );
}
