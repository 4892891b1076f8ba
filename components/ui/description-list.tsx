import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

export function DescriptionList({ className, ...props }: ComponentProps<"dl">): ReactNode {
  return <dl {...props} className={clsx("@container divide-y", className)} />;
}

export function DescriptionItem({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid items-baseline gap-x-4 gap-y-0.5 py-2.5 first:pt-0 last:pb-0 @[19rem]:grid-cols-[6rem_1fr] @sm:grid-cols-[9rem_1fr]">
      <dt className="text-muted wrap-anywhere">{label}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </div>
  );
}
