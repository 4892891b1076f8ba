import { clsx } from "clsx";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";

const HIDDEN_BELOW = { sm: "max-sm:hidden!", md: "max-md:hidden!", lg: "max-lg:hidden!", xl: "max-xl:hidden!" };

interface ColumnProps {
  hideBelow?: keyof typeof HIDDEN_BELOW;
  numeric?: boolean;
}

function columnStyles({ hideBelow, numeric }: ColumnProps): string {
  return clsx(
    "px-2 first:pl-4 last:pr-4 sm:px-3 sm:first:pl-5 sm:last:pr-5",
    numeric ? "text-right tabular-nums" : "text-left",
    hideBelow && HIDDEN_BELOW[hideBelow],
  );
}

interface TableProps extends ComponentProps<"table"> {
  label: string;
  /** Whether rows become blocks on a phone. Otherwise, hide columns until the rest fit. */
  stacked?: boolean;
}

export function Table({ label, stacked = true, className, ...props }: TableProps): ReactNode {
  return (
    <div className="relative overflow-x-auto -outline-offset-2">
      <table {...props} aria-label={label} className={clsx("w-full", stacked && "table-stacked", className)} />
    </div>
  );
}

/** Holds the header cells, and supplies their row. */
export function TableHead({ children }: { children: ReactNode }): ReactNode {
  return (
    <thead>
      <tr className="border-b bg-sunken">{children}</tr>
    </thead>
  );
}

export function TableHeaderCell({
  hideBelow,
  numeric,
  className,
  ...props
}: ComponentProps<"th"> & ColumnProps): ReactNode {
  return (
    <th
      scope="col"
      {...props}
      className={clsx(
        "h-9 text-xs font-medium whitespace-nowrap text-muted",
        columnStyles({ hideBelow, numeric }),
        className,
      )}
    />
  );
}

/** A head of plain columns, and with `actions` an unnamed last one for each row's buttons. */
export function TableColumns({ names, actions }: { names: string[]; actions?: boolean }): ReactNode {
  const t = useTranslations("common");
  return (
    <TableHead>
      {names.map((name) => (
        <TableHeaderCell key={name}>{name}</TableHeaderCell>
      ))}
      {actions && (
        <TableHeaderCell>
          <span className="sr-only">{t("actions")}</span>
        </TableHeaderCell>
      )}
    </TableHead>
  );
}

export function TableBody({ className, ...props }: ComponentProps<"tbody">): ReactNode {
  return <tbody {...props} className={clsx("divide-y", className)} />;
}

export function TableRow({ selected, className, ...props }: ComponentProps<"tr"> & { selected?: boolean }): ReactNode {
  return (
    <tr
      aria-current={selected || undefined}
      {...props}
      className={clsx("relative", selected ? "bg-accent-soft" : "has-data-row-link:hover:bg-sunken", className)}
    />
  );
}

interface TableCellProps extends ComponentProps<"td">, ColumnProps {
  /** Stands in for the column's header in a stacked row. */
  label?: string;
}

export function TableCell({ label, hideBelow, numeric, className, children, ...props }: TableCellProps): ReactNode {
  return (
    <td {...props} data-label={label} className={clsx("py-2.5", columnStyles({ hideBelow, numeric }), className)}>
      {label ? <div className="min-w-0">{children}</div> : children}
    </td>
  );
}

/** A link that covers its whole row. Other controls in the row need `relative z-1` to sit above it. */
export function TableRowLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return (
    <Link
      prefetch={false}
      {...props}
      data-row-link
      className={clsx("rounded-xs font-medium after:absolute after:inset-0", className)}
    />
  );
}

/** The last cell of a row, for its buttons. */
export function TableActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <TableCell>
      <div className="flex flex-wrap gap-2 sm:justify-end">{children}</div>
    </TableCell>
  );
}
