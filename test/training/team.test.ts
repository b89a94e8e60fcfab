import { MessageChannel, Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../cloud/errors.js';
import { dealDraws, joinTeam, leadTeam } from '../../training/team.js';

test("replicas share out each source's draws, and get about equally many", () => {
  const counts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 9 });
  const sum = (values: number[]) => values.reduce((a, b) => a + b);
  fc.assert(
    fc.property(counts, fc.integer({ min: 1, max: 9 }), (all, size) => {
      const sources = all.map((draws) => ({ draws }));
      const hands = Array.from({ length: size }, (_, rank) =>
        dealDraws(sources, { rank, size }).map(({ draws }) => draws),
      );
      expect(all.map((_, i) => sum(hands.map((hand) => hand[i])))).toEqual(all);
      for (const hand of hands) expect(Math.abs(sum(hand) - sum(all) / size)).toBeLessThan(1);
    }),
    { seed: 1 },
  );
  expect(() => dealDraws([{ draws: 2 }], { rank: 0, size: 3 })).toThrow(/too little data for 3 replicas/);
});

test('every replica gets the mean, round after round, in an array of its own', async () => {
  const channels = [new MessageChannel(), new MessageChannel()];
  const team = [
    leadTeam(channels.map(({ port1 }) => port1 as unknown as Worker)),
    ...channels.map(({ port2 }, i) => joinTeam(port2, i + 1, 3)),
  ];
  const round = (factor: number) =>
    Promise.all(team.map((replica) => replica.mean(Float32Array.of(factor * replica.rank, 5))));
  const [first, second] = [await round(1), await round(4)];
  expect(first).toEqual(team.map(() => Float32Array.of(1, 5)));
  expect(second).toEqual(team.map(() => Float32Array.of(4, 5)));
  for (const { port1 } of channels) port1.close();
});

test("a replica's complaint about its data reaches the leader as one", async () => {
  const worker = new Worker('throw Object.assign(new Error("odd.xyz: too few points"), { name: "InputError" })', {
    eval: true,
  });
  await expect(leadTeam([worker]).mean(new Float32Array(1))).rejects.toStrictEqual(
    new InputError('odd.xyz: too few points'),
  );
});
