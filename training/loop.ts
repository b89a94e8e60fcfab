import { InputError } from '../cloud/errors.js';
import { Random } from '../cloud/random.js';
import { joinArrays } from '../model/geometry/batch.js';
import type { Network } from '../model/ops.js';
import { classTotals, type Source, type Split } from './feed.js';
import { crossEntropy, type TrainingSample } from './loss.js';
import { HEADLINE } from './metrics.js';
import { Optimizer } from './optimizer.js';
import { overlapLoss } from './overlap-loss.js';
import type { EpochRecord, RunState } from './run-state.js';
import type { Team } from './team.js';
import { Learner } from './tensorflow/learner.js';
import { validationLoss, validationScores, type ValidatedBatch } from './validation.js';

/** More would cost time and tell no more. */
const MOST_VALIDATION_POINTS = 800_000;
/** More than any run has epochs. */
const SEEDS_A_REPLICA = 1_000_003;

/** It is awaited, which lets signals and timers through. */
type OnStep = (step: number, loss: number) => Promise<void>;

/** Each source as many times as it is drawn from in an epoch. */
function drawsOf(sources: Source[]): Source[] {
  return sources.flatMap((source) => new Array<Source>(source.draws).fill(source));
}

/** Trains a run's weights in place, an epoch at a time. */
export class TrainingLoop {
  readonly stepsPerEpoch: number;
  private readonly learner: Learner;
  private readonly optimizer: Optimizer;
  private readonly draws: Source[];
  private readonly classWeights: number[];

  static async open(state: RunState, network: Network, sources: Split, team: Team): Promise<TrainingLoop> {
    const own = [drawsOf(sources.train).length, ...classTotals(sources.train, state.settings.labels.length)];
    const [draws, ...totals] = await team.mean(Float32Array.from(own));
    return new TrainingLoop(state, network, sources, team, { draws, totals });
  }

  /** `mean` is of all replicas: their draws in an epoch, and their labels of each class. */
  private constructor(
    private readonly state: RunState,
    network: Network,
    private readonly sources: Split,
    private readonly team: Team,
    mean: { draws: number; totals: number[] },
  ) {
    const { recipe } = state;
    this.learner = new Learner(state, network, recipe.wideProducts);
    this.optimizer = new Optimizer(recipe, state.moments);
    this.draws = drawsOf(sources.train);
    this.stepsPerEpoch = Math.max(1, Math.floor(mean.draws / recipe.batchSize));
    const commonest = Math.max(...mean.totals);
    // A class with a handful of points must not drown the others.
    this.classWeights = mean.totals.map((total) => Math.max(total / commonest, 1e-3) ** -recipe.balance);
  }

  /** Replaces each gradient by its mean over the replicas. */
  private async agreeOn(gradients: Map<string, Float32Array>): Promise<void> {
    if (this.team.size === 1) return;
    const mean = await this.team.mean(joinArrays([...gradients.values()]));
    let at = 0;
    for (const [name, { length }] of gradients) gradients.set(name, mean.subarray(at, (at += length)));
  }

  /** Gives the mean loss, the time spent drawing, and the points of the last samples. */
  async takeSteps(epoch: number, onStep?: OnStep): Promise<{ loss: number; dataSeconds: number; points: number }> {
    const { recipe, settings, weights } = this.state;
    // A stream for each epoch makes a resumed run the same as an unbroken one.
    const random = new Random(recipe.seed * 1009 + epoch + 1 - this.team.rank * SEEDS_A_REPLICA);
    const order = random.permutation(this.draws.length);
    const { batchSize } = recipe;
    let points = settings.trainedPoints;
    const lossOptions = { labelSmoothing: recipe.labelSmoothing, classWeights: this.classWeights };
    let [totalLoss, dataTime] = [0, 0];
    for (let i = 0; i < this.stepsPerEpoch; i++) {
      const step = epoch * this.stepsPerEpoch + i + 1;
      const progress = (step - 0.5) / (recipe.epochs * this.stepsPerEpoch);
      points = recipe.early?.find(({ until }) => progress < until)?.points ?? settings.trainedPoints;
      const drawStarted = performance.now();
      // A replica with less data than the others starts over.
      const samples = Array.from({ length: batchSize }, (_, j) =>
        this.draws[order[(i * batchSize + j) % order.length]].draw(points, recipe.augment, random),
      );
      dataTime += performance.now() - drawStarted;
      const gradients = this.learner.gradients(samples, random, (outputs) => {
        const { loss, slope } = crossEntropy(settings, samples, outputs, lossOptions);
        totalLoss += loss;
        if (settings.task === 'parts') totalLoss += overlapLoss(settings, samples, outputs.logits, slope.logits);
        return slope;
      });
      if (!Number.isFinite(totalLoss))
        throw new InputError(`Training diverged in epoch ${epoch + 1}: lower the learning rate`);
      await this.agreeOn(gradients);
      this.optimizer.update(weights, gradients, step, progress);
      await onStep?.(step, totalLoss / (i + 1));
    }
    return { loss: totalLoss / this.stepsPerEpoch, dataSeconds: dataTime / 1000, points };
  }

  async runEpoch(onStep: OnStep): Promise<EpochRecord> {
    const { settings, history } = this.state;
    const [started, cpuStarted] = [performance.now(), process.cpuUsage()];
    const { points, ...taken } = await this.takeSteps(history.length, onStep);
    // The other replicas wait for this.
    const batches = this.validate(points, (MOST_VALIDATION_POINTS * points) / settings.trainedPoints / this.team.size);
    const cpu = process.cpuUsage(cpuStarted);
    return {
      epoch: history.length + 1,
      ...taken,
      validationLoss: validationLoss(settings, batches, 1),
      validationScore: validationScores(settings, batches)[HEADLINE[settings.task]] ?? 0,
      seconds: (performance.now() - started) / 1000,
      cpuSeconds: (cpu.user + cpu.system) / 1e6,
      memoryMegabytes: Math.round(process.memoryUsage.rss() / 1e6),
    };
  }

  /** After a short run, batch norm's running statistics still trail the weights: lets them catch up. */
  settleStatistics(): void {
    const { recipe, settings } = this.state;
    if (recipe.epochs * this.stepsPerEpoch > 1000) return;
    const random = new Random(recipe.seed);
    const draw = (): TrainingSample =>
      this.draws[random.integer(this.draws.length)].draw(settings.trainedPoints, recipe.augment, random);
    for (let batch = 0; batch < 100; batch++)
      this.learner.predict(Array.from({ length: recipe.batchSize }, draw), random);
  }

  /** The outputs for the same plain samples of the validation split each time. */
  validate(points = this.state.settings.trainedPoints, mostPoints = 2 * MOST_VALIDATION_POINTS): ValidatedBatch[] {
    const { batchSize, seed } = this.state.recipe;
    const random = new Random(seed);
    const draws = drawsOf(this.sources.validation);
    const picks = random.permutation(draws.length).subarray(0, Math.ceil(mostPoints / points));
    return Array.from({ length: Math.ceil(picks.length / batchSize) }, (_, i) => {
      const samples = Array.from(picks.subarray(i * batchSize, (i + 1) * batchSize), (pick) =>
        draws[pick].draw(points, 'none', random),
      );
      return { samples, outputs: this.learner.predict(samples) };
    });
  }
}
