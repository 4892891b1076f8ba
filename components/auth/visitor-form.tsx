"use client";

import { type ReactNode, startTransition, useActionState, useMemo } from "react";
import type { ActionResult } from "@/app/_server/action";
import { Form } from "@/components/data/form";
import { ProblemError } from "@/components/data/problem-error";
import { Button } from "@/components/ui/button";

interface VisitorFormProps<Value> {
  action: (previous: ActionResult<Value> | undefined, form: FormData) => Promise<ActionResult<Value> | undefined>;
  fields: string[];
  submitLabel: string;
  children: (error: Error | null) => ReactNode;
}

/** The browser posts it to its action even before the page's scripts have loaded. */
export function VisitorForm<Value>({ action, fields, submitLabel, children }: VisitorFormProps<Value>): ReactNode {
  const [result, submit, pending] = useActionState(action, undefined);
  const error = useMemo(() => (result && "problem" in result ? new ProblemError(result.problem) : null), [result]);
  return (
    // Submitting by hand keeps React from emptying the fields afterwards.
    <Form action={submit} error={error} fields={fields} onSubmit={(_, data) => startTransition(() => submit(data))}>
      {children(error)}
      <Button type="submit" variant="primary" className="w-full" pending={pending}>
        {submitLabel}
      </Button>
    </Form>
  );
}
