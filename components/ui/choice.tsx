import { clsx } from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

interface ChoiceProps extends Omit<ComponentProps<"input">, "type" | "children"> {
  label: ReactNode;
  hint?: ReactNode;
  hideLabel?: boolean;
  /** Draws the choice as a selectable tile. */
  boxed?: boolean;
}

function Choice({
  label,
  hint,
  hideLabel,
  boxed,
  className,
  ...props
}: ChoiceProps & { type: "checkbox" | "radio" }): ReactNode {
  const id = useId();
  return (
    <label
      className={clsx(
        "relative flex cursor-pointer items-start gap-2.5 has-disabled:cursor-not-allowed has-disabled:text-muted",
        boxed &&
          "rounded-lg border bg-surface p-3 hover:border-line-strong has-checked:border-accent/60 has-checked:bg-accent-soft",
        className,
      )}
    >
      <input
        aria-labelledby={`${id}-label`}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...props}
        className="mt-0.5 size-4 shrink-0 cursor-[inherit] accent-accent-solid"
      />
      <span className={hideLabel ? "sr-only" : "min-w-0 flex-1 wrap-anywhere"}>
        <span id={`${id}-label`} className={clsx("block", hint && "font-medium")}>
          {label}
        </span>
        {hint && (
          <span id={`${id}-hint`} className="block text-code text-muted">
            {hint}
          </span>
        )}
      </span>
    </label>
  );
}

export function Checkbox(props: ChoiceProps): ReactNode {
  return <Choice {...props} type="checkbox" />;
}

export function Radio(props: ChoiceProps): ReactNode {
  return <Choice {...props} type="radio" />;
}
