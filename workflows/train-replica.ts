/** The thread of each replica of a training run but the first. */
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import type { RunState } from '../training/run-state.js';
import { followRun } from '../training/run.js';
import { joinTeam } from '../training/team.js';
import { openTrainingData, withFramer, type DataRequest } from './training-data.js';

export interface ReplicaTask {
  request: DataRequest;
  state: RunState;
  rank: number;
}

const { request, state, rank }: ReplicaTask = workerData;
const team = joinTeam(parentPort as MessagePort, rank, state.recipe.replicas ?? 1);
const dataset = await openTrainingData(request);
await withFramer(dataset, request, (findFrame) => followRun(dataset, state, team, findFrame));
