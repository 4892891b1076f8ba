import { clsx } from "clsx";
import type { ReactNode } from "react";

export function Skeleton({ className = "h-4" }: { className?: string }): ReactNode {
  return <span aria-hidden className={clsx("block rounded-md bg-hover motion-safe:animate-pulse", className)} />;
}

export function SkeletonRows({ rows = 4 }: { rows?: number }): ReactNode {
  const positions = Array.from({ length: rows }, (_, position) => position);
  return (
    <div className="divide-y">
      {positions.map((position) => (
        <div key={position} className="flex gap-4 px-4 py-3.5 sm:px-5">
          <Skeleton className="h-4 w-16" />
          <Skeleton className={clsx("h-4", position % 2 ? "w-1/3" : "w-1/2")} />
          <Skeleton className="ml-auto h-4 w-14" />
        </div>
      ))}
    </div>
  );
}
