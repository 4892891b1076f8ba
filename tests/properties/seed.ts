/** Fixed, so that a run is repeatable. Set TEST_SEED to explore further. */
export function runs(numRuns) {
  return { numRuns, seed: Number(process.env.TEST_SEED ?? 20_270_115) };
}
