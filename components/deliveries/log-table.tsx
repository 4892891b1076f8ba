import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/endpoints/status-badge";
import { Checkbox } from "@/components/ui/choice";
import { Table, TableBody, TableCell, TableHead, TableHeaderCell, TableRow, TableRowLink } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { DeliverySummary } from "@/lib/history/deliveries";
import { logAddress } from "./address";
import { Subject } from "./subject";
import type { Filters } from "./use-filters";

/** As many as one replay takes by id. */
const MOST_SELECTED = 1000;

/** Each line is cut to fit, so that a row keeps its height whatever happens to it. */
function Lines({ first, second }: { first: ReactNode; second: ReactNode }): ReactNode {
  return (
    <>
      <div className="h-6 truncate leading-6">{first}</div>
      <div className="h-4.5 truncate text-xs leading-4.5 text-muted">{second}</div>
    </>
  );
}

interface LogTableProps {
  rows: DeliverySummary[];
  filters: Filters;
  endpointNames: Map<string, string>;
  openId?: string;
  onOpen: (id: string) => void;
  selected: string[];
  onSelect: (ids: string[]) => void;
}

export function LogTable({
  rows,
  filters,
  endpointNames,
  openId,
  onOpen,
  selected,
  onSelect,
}: LogTableProps): ReactNode {
  const t = useTranslations("deliveries");
  const types = useTranslations("eventTypes");
  const select = (ids: string[]): void => onSelect(ids.slice(0, MOST_SELECTED));

  function outcome({ attempt_count: count, last_status_code: code }: DeliverySummary): string {
    if (count === 0) return "";
    const answer = code ? `HTTP ${code}` : t("noAnswer");
    return count > 1 ? `${answer} · ${t("tries", { count })}` : answer;
  }

  return (
    <Table label={t("title")} stacked={false} className="table-fixed">
      <TableHead>
        <TableHeaderCell className="w-10 sm:w-12">
          <Checkbox
            hideLabel
            label={t("selectAll")}
            checked={selected.length >= Math.min(rows.length, MOST_SELECTED)}
            onChange={(event) => select(event.target.checked ? rows.map(({ id }) => id) : [])}
          />
        </TableHeaderCell>
        <TableHeaderCell>{t("event")}</TableHeaderCell>
        <TableHeaderCell hideBelow="lg" className="w-1/4">
          {t("route")}
        </TableHeaderCell>
        <TableHeaderCell className="w-30 sm:w-40">{t("status")}</TableHeaderCell>
        <TableHeaderCell hideBelow="sm" className="w-40">
          {t("when")}
        </TableHeaderCell>
      </TableHead>
      <TableBody>
        {rows.map((row) => (
          <TableRow key={row.id} id={`row-${row.id}`} selected={row.id === openId}>
            <TableCell>
              <Checkbox
                hideLabel
                label={t("select", { id: row.id })}
                className="z-1 -m-2 p-2"
                checked={selected.includes(row.id)}
                onChange={(event) =>
                  select(event.target.checked ? [...selected, row.id] : selected.filter((id) => id !== row.id))
                }
              />
            </TableCell>
            <TableCell>
              <Lines
                first={
                  <TableRowLink
                    href={logAddress(filters, row.id)}
                    className="-outline-offset-2"
                    onNavigate={(event) => {
                      event.preventDefault();
                      onOpen(row.id);
                    }}
                  >
                    {types(`${row.type}.name`)}
                  </TableRowLink>
                }
                second={<Subject delivery={row} />}
              />
              <div className="h-4.5 truncate text-xs leading-4.5 text-muted lg:hidden">
                {endpointNames.get(row.endpoint_id)}
              </div>
            </TableCell>
            <TableCell hideBelow="lg">
              <Lines first={endpointNames.get(row.endpoint_id)} second={row.group_title ?? row.group_id} />
            </TableCell>
            <TableCell>
              <Lines first={<StatusBadge delivery={row} />} second={outcome(row)} />
              <div className="pointer-events-none h-4.5 truncate text-xs leading-4.5 text-muted sm:hidden">
                <Time value={row.created_at} />
              </div>
            </TableCell>
            <TableCell hideBelow="sm" className="truncate text-muted">
              <Time value={row.created_at} />
            </TableCell>
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
