import { MessageChannel, Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../cloud/errors.js';
import { joinTeam, leadTeam, shareOf } from '../../training/team.js';

test('the shares of a list hold each item, are about equal, and none is empty', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 9 }), (count, size) => {
      const items = Array.from({ length: count }, (_, i) => i);
      const shares = Array.from({ length: size }, (_, rank) => shareOf(items, { rank, size }));
      expect(new Set(shares.flat())).toEqual(new Set(items));
      expect(shares.flat()).toHaveLength(Math.max(count, size));
      for (const { length } of shares) expect(Math.abs(length - count / size)).toBeLessThan(1);
    }),
    { seed: 1 },
  );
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
