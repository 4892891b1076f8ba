import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { DeliverySummary } from "@/lib/history/deliveries";

export function memberName({ user_name: name, username, user_id: id }: DeliverySummary): string {
  return name ?? (username ? `@${username}` : String(id ?? ""));
}

/** Who a delivery is about, and what they wrote. */
export function Subject({ delivery }: { delivery: DeliverySummary }): ReactNode {
  const t = useTranslations("deliveries");
  return (
    <>
      <bdi className="text-ink">{delivery.test ? t("test") : memberName(delivery)}</bdi>
      {delivery.snippet && " · "}
      <bdi>{delivery.snippet}</bdi>
    </>
  );
}
