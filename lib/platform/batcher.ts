interface Waiter<Input, Output> {
  input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

export interface BatcherOptions<Input, Output> {
  /** Gives one output for each input, in order, or fails as a whole. */
  run(inputs: Input[]): Promise<Output[]>;
  /** An input's share of a batch, where 1 fills it. */
  weigh(input: Input): number;
}

/**
 * Lets concurrent callers share a statement. A lone caller never waits for company: a batch is whatever arrived
 * while the one before it ran.
 */
export function createBatcher<Input, Output>({
  run,
  weigh,
}: BatcherOptions<Input, Output>): (input: Input) => Promise<Output> {
  const waiting: Waiter<Input, Output>[] = [];
  let running = false;

  async function settle(batch: Waiter<Input, Output>[]): Promise<void> {
    try {
      const outputs = await run(batch.map(({ input }) => input));
      for (const [index, waiter] of batch.entries()) waiter.resolve(outputs[index] as Output);
    } catch (error) {
      for (const waiter of batch) waiter.reject(error);
    }
  }

  async function runAll(): Promise<void> {
    while (waiting.length > 0) {
      let weight = 0;
      const last = waiting.findIndex(({ input }) => {
        weight += weigh(input);
        return weight >= 1;
      });
      await settle(waiting.splice(0, last === -1 ? waiting.length : last + 1));
    }
    running = false;
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, resolve, reject });
      if (running) return;
      running = true;
      // After this turn of the event loop, so that requests which were read together go together.
      setImmediate(runAll);
    });
}
