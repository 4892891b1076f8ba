import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import type { ActionResult } from "@/app/_server/action";
import { ProblemError } from "./problem-error";

/** Runs a server action. A refusal becomes a `ProblemError`, and whatever is on screen is read again afterwards. */
export function useAction<Value, Input = void>(
  action: (input: Input) => Promise<ActionResult<Value>>,
  onSuccess?: (value: Value, input: Input) => void,
): UseMutationResult<Value, Error, Input> {
  const queries = useQueryClient();
  return useMutation({
    async mutationFn(input) {
      const result = await action(input);
      if ("problem" in result) throw new ProblemError(result.problem);
      return result.value;
    },
    onSuccess(value, input) {
      void queries.invalidateQueries();
      onSuccess?.(value, input);
    },
    // A reply may hold a secret, which must not outlive the view that shows it.
    gcTime: 0,
  });
}
